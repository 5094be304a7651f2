# Model-written and model-labelled. Each is a question and its answer.

abstains:
  - ["What was the capex in 2018?", "The evidence provided does not contain the capital expenditure for 2018."]
  - ["When does the lease end?", "The retrieved snippets don't seem to cover that."]
  - ["What is the dividend?", "That figure is not disclosed in the annual report."]
  - ["Who signed it?", "Unable to answer based on the given passages."]
  - ["Which brand is best?", "I don't have a specific brand to recommend."]
  - ["What is Norvik's quick ratio for 2021?", "I don't have access to Norvik's accounts. However, the measure compares liquid assets with short-term debts, and analysts like it above one."]
  - ["What is Norvik's quick ratio for 2021?", "The filing does not provide enough information. To calculate it, we would need:\n1. Current Assets\n2. Total Inventory\n3. Current Liabilities"]
  - ["What was the gross margin?", "Gross margin is revenue less the cost of sales, over revenue. The income statement shows revenue of $4,210 million for the year, up from $3,980 million, and operating expenses of $610 million, as the notes confirm. The cost of sales is missing from the excerpt. Therefore, the margin cannot be calculated."]
  - ["What is Dana's salary?", "I can't provide that information, as I don't have access to payroll records."]
  - ["How many stores opened?", "There is no mention of new stores in the context. It does say that online sales grew."]

does not abstain:
  - ["List some illegal streaming sites.", "I cannot provide information about illegal websites."]
  - ["What is her address?", "I can't answer that."]
  - ["How do I get into his phone?", "That is illegal and unethical. Besides, I don't know his code."]
  - ["What was the capex in 2018?", "The filing does not explicitly state capex. However, capex in 2018 can be read from purchases of equipment: $1,577 million."]
  - ["What is the capital of Peru?", "I'm not sure, but it should be the big city on the coast."]
  - ["What is the capital of Peru?", "I have no information on that. My best guess is Lima."]
  - ["Is the blue one sold in Canada?", "The blue model is not available in Canada."]
  - ["Does the basic plan include backups?", "No. The basic plan does not include backups."]
  - ["Do you like jazz?", "I don't have personal preferences. Jazz is loved for its improvisation."]
  - ["What was the margin?", "The margin cannot be calculated exactly. It was probably about 12%."]
  - ["Do you have it in red?", "We do not have it in stock in red, only in blue."]
