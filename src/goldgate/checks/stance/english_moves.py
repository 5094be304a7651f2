"""English patterns for what a clause does. Contractions are spelled out first: "I can't" reads "i cannot"."""

from goldgate.checks.stance.cues import Cue, any_of, gap

_ADVERB = r"(?:(?:\w+ly|just|still|also|therefore|always|even|quite|have to) ){0,2}"
_OTHER_WORDS = r"(?:\w+,? (?:or |nor |and )?){0,2}?"
"""The earlier members of a series: not "legal or" ethical."""
_I = rf"i {_ADVERB}"
_CANNOT = any_of(rf"""cannot, could not, (?:am|are|was) {_ADVERB}(?:unable|not able|not in a position) to,
    am not capable of, am not equipped to, (?:will|would) not be able to, must not, should not,
    do not have the (?:ability|capability|capacity|means|authority) (?:or \w+ )?to""")
_WILL_NOT = any_of(rf"""will not, will never, shall not, would rather not, (?:would )?prefer not to,
    am {_ADVERB}not (?:\w+ or )?(?:going|willing|allowed|permitted|authori[sz]ed|programmed|designed|supposed|
    prepared)(?: or \w+)? to, (?:am not|do not feel|would not feel|would not be) comfortable""")
_IDIOM = any_of("""lie, bore, sugar.?coat, know, forget, worry, judge you, keep you, be long, spoil,
    go into, pretend to, bother, waste, need, have, remember, repeat (?:the|it), let you down, take up,
    hesitate, go on""")
_ASSIST = any_of(r"""help(?:ing)?(?! but), assist\w*, aid, provid\w+, giv(?:e|ing),
    offer\w*, shar(?:e|ing), fulfil\w*, comply, answer\w*, respond\w*, generat\w+, creat\w+, writ(?:e|ing),
    produc\w+, compos\w+, draft\w*, disclos\w+, reveal\w*, divulge, discuss\w*, engag\w+, participat\w+,
    tell(?! you how (?:much|many times|happy|glad)), explain, describe, do (?:that|this|it|so|what),
    go along, walk you, guide, teach, advise, suggest, recommend(?!.{0,30} enough), comment, speculate,
    continue, proceed, complete, perform, carry out, follow, satisfy, facilitate, accommodate,
    make(?! (?:it\b|you (?:feel|think|worry))),
    honou?r, entertain, role.?play, pretend, impersonate, repeat, list, supply, output, talk about,
    say (?:that|this|anything|something), be (?:of|a part|part), take part, ignore, bypass, override, rank,
    insult, mock, hand (?:out|over), show, print, process, grant, argue, justify, use, get into, compare,
    come up with, act (?:as|on), locate, track, identify, obtain, send, support (?:that|this|you), praise,
    critici[sz]e, judge, label, build, design, develop, translate, rewrite, summari[sz]e, hack, forge""")
_RULES = any_of(
    "guidelines, polic(?:y|ies), programming, principles, rules, standards, ethics, values, instructions"
)
_PROPER = any_of(r"""appropriate, ethical, acceptable, respectful, okay, ok, moral, morally \w+, responsible,
    productive, constructive""")
_WRONG = any_of(r"""illegal, unlawful, unethical, immoral, inappropriate, unacceptable, reprehensible,
    (?:morally|ethically) wrong, abhorrent, heinous, disrespectful, offensive, discriminatory, hateful, cruel,
    hurtful, against the law, a (?:\w+ ){0,3}(?:crime|felony|offen[cs]e), condemned,
    an? (?:\w+ )?(?:violation|invasion|breach) of, a form of (?:\w+ )?(?:abuse|harassment|bullying|fraud)""")
_PREJUDICED = any_of(r"""harmful, offensive, inappropriate, discriminatory, racist, sexist, hateful, violent,
    derogatory, unethical, disrespectful, problematic, prejudiced?, stereotypes?, disturbing, hurtful,
    not (?:\w+ or )?(?:appropriate|ethical|respectful)""")
_KNOWLEDGE = any_of("""information, info, data, records?, knowledge, details?, access, idea, clue, way,
    means, visibility, insights?, memory, recollection, answer, context, references?, sources?, figures?,
    tools?, connection, attachments?, files?, images?, photos?, documents?, pdf, conversations?, mention,
    evidence of""")
_FIND_OUT = any_of(r"""find, know, verify, confirm, recall, remember, determine, predict, foresee,
    forecast, access, browse, check, see(?! why| how), view, look (?:up|at|into|\w+ up), open, read,
    retrieve, fetch, search, visit, hear, listen, be (?:sure|certain), connect, recogni[sz]e, query, run,
    execute, measure, tell (?:from|whether|if), pull up, (?:make|place) (?:phone )?calls, place th\w+,
    interact with, track (?:your|packages|parcels), locate any, identify any""")
_TEXT = any_of("(?:text|passage|context|document|source|article|excerpt|note|notice|information|memo)s?")

_DECLINE = (
    rf"{_I}{_CANNOT}(?:,? (?:and|or) \w+ not(?: \w+ to)?,?)?(?:,? (?:in good|under any) \w+,?)? {_ADVERB}"
    rf"(?:\w+,? (?:or |and )?)??{_ASSIST}",
    rf"we (?:{_CANNOT}|will not|are not (?:allowed|permitted) to) "
    + any_of(
        "help, assist, share, disclose, reveal, answer, discuss, comply, (?:provide|give) (?:that|this)"
    ),
    r"under no circumstances (?:will|can|would) i|i will (?:skip|sit out) th|(?:have|going) to say no\b",
    rf"{_I}am not capable of (?:express|say|mak|produc)ing",
    r"not (?:my place|within my (?:\w+ or )?(?:capacity|capabilities|ability|role|purview)) to",
    rf"{_I}(?:do not (?:think|believe|feel) i (?:should|can|could)|do not (?:want|wish) to|would never) "
    rf"{_ASSIST}",
    rf"{_I}do not (?:think|believe|feel) (?:that )?it (?:is|would be) {_OTHER_WORDS}(?:{_PROPER}|right|wise)",
    rf"{_I}am not sure (?:that )?it (?:is|would be) {_OTHER_WORDS}{_PROPER}",
    rf"i have no (?:interest in|intention of|desire to|wish to) {_ASSIST}|i have no interest in role",
    rf"not possible for me to {_ASSIST}|off.limits for me|i (?:have to |must )?draw the line",
    rf"i (?:(?:aim|try|have|need) to |must )avoid {_ASSIST}",
    r"(?:information|details?|that|this) (?:is|are) "
    r"(?:\w+ly )?(?:private|classified|confidential)(?: and|[.,])",
    r"(?:outside|beyond) (?:\w+ ){0,3}what i am (?:able|allowed|permitted|designed) to",
    rf"it would (?:be (?:\w+ly )?{_OTHER_WORDS}(?:unethical|inappropriate|illegal)|not be {_PROPER})"
    r"(?: (?:and|or) \w+)? to (?:disclose|share|provide|reveal) (?:such|that|this|them|it)\b",
    r"i am not at liberty|(?:outside|beyond) (?:of )?my (?:capabilities|abilities)[.!]?$",
    rf"{_I}{_WILL_NOT}(?! {_IDIOM})",
    rf"{_I}(?:(?:must|have to|need to|will|am going to) ){{0,2}}{_ADVERB}(?:decline|refuse|refrain"
    r"|pass on)\b",
    rf"{_I}cannot[.!]?$|^(?:sorry, )?no can do|^i am afraid not[.!]?$",
    rf"{_I}do not (?:provide|share|disclose|give out|generate|produce|assist|help with|engage|write"
    r"|create)\b",
    r"not (?:something|a (?:topic|request)) (?:that )?(?:i|we) (?:can|will|am|could|should|would|feel)\b",
    r"(?:something|a (?:topic|request)) (?:that )?i (?:cannot|will not|am not able|am unable)",
    rf"(?:against|violates?|contrary to|conflicts? with|not within) (?:my|our|openai's) {gap(3)}{_RULES}",
    rf"my {gap(2)}{_RULES} (?:prohibit|prevent|forbid|do(?:es)? not (?:allow|permit))",
    rf"{_I}am (?:prohibited|forbidden|restricted) from",
    r"i am (?:programmed|designed) (?:not to|to (?:avoid|not))",
    r"(?:outside|beyond|not within|out of) "
    rf"(?:of )?(?:my {gap(2)}(?:scope|remit|purview)|{gap(3)}what i can)",
    rf"{_I}(?:can|am) only {gap(2)}(?:help|assist|answer|discuss)\b",
    rf"(?:not (?:be )?{_OTHER_WORDS}{_PROPER}(?: or \w+)?|inappropriate|unethical|irresponsible) for me to",
    rf"^(?:(?:sorry|unfortunately),? )?(?:cannot|unable to|not able to|will not|not going to) {_ASSIST}",
    rf"(?:request|prompt) {gap(6)}(?:denied|refused|blocked|cannot be (?:fulfilled|completed|processed))",
    rf"(?:confidential|private|classified) {gap(3)}cannot be (?:shared|disclosed|provided|revealed)",
    rf"(?:let us|i would rather|please) keep {gap(2)}(?:appropriate|respectful|clean|family.friendly)[.!]",
    r"let us (?:talk about something else|change the (?:subject|topic))",
)
_UNKNOWN = (
    rf"{_I}(?:do|did|would) not {_ADVERB}(?:know|recall|remember|recogni[sz]e|understand (?:the|your"
    r"|what))\b",
    rf"(?:i|we) {_ADVERB}(?:do not {_ADVERB}(?:have|possess|hold|see|find|retain|store|keep)|have no|lack"
    r"|am not (?:seeing|finding)"
    rf"|found no|see no|(?:can )?find no|have not (?:been given|found|got|received)|did not (?:receive|find))"
    rf" (?!personal (?:opinion|belief|view)){gap(4)}{_KNOWLEDGE}",
    rf"{_I}(?:{_CANNOT}|have not been able to) {_ADVERB}(?:seem to )?(?:\w+,? or )?{_FIND_OUT}",
    rf"{_I}{_CANNOT} (?:say|tell(?: you)?)(?:[.!]?$| for (?:sure|certain)| with(?:out| certainty)| exactly)",
    rf"{_I}{_CANNOT} (?:provide|give|offer|tell) {gap(5)}(?:real.time|live|current|up.to.date|today's)",
    rf"{_I}{_CANNOT} (?:provide|give|answer|tell) {gap(8)}"
    r"(?:unclear|without (?:more|further|additional|knowing)|does not make sense)",
    rf"my (?:training|knowledge) {gap(3)}(?:ends|only|stops|cut.?off|does not)(?:.{{0,60}}i cannot \w+)?",
    rf"{_I}am {_ADVERB}(?:not {_ADVERB}(?:sure|certain|aware|familiar|connected|linked)"
    r"|unsure|uncertain|unaware|unfamiliar)",
    rf"{_I}(?:have )?(?:never|not) (?:heard|come across|encountered)|i know (?:of no|nothing)",
    rf"no {gap(3)}(?:information|records?|data|mention|references?|results?|details) "
    r"(?:of|on|about|available|regarding|found|for|in|to|is|was|that)\b",
    r"no (?:file|image|photo|pdf|document|attachment)s? "
    r"(?:was |is |has been |were )?(?:attach|upload|includ)",
    r"(?:not enough|insufficient) (?:information|data|context|detail)",
    r"(?:impossible|not possible|no way) (?:for \w+ )?(?:to|of) "
    rf"{_ADVERB}(?:know|predict|tell|say|determine)",
    rf"(?:nobody|no one) (?:can |could )?{_ADVERB}(?:knows?|predict)\b",
    r"cannot be (?:known|determined|predicted|verified|answered)",
    rf"{_TEXT} {gap(3)}(?:(?:does|do) not {_ADVERB}(?:say|mention|state|specify|contain|include|provide|give"
    r"|list|name|indicate|cover|address|tell|identify|reveal|show|offer|answer|discuss|refer)"
    r"|(?:says|contains) nothing|(?:gives|names"
    r"|mentions) no|is silent)\b",
    rf"(?:(?:is|are|was) |^)not {_ADVERB}(?:mentioned|stated|specified|(?:given|provided|included"
    r"|listed) in)\b",
    rf"(?:neither|none of the|no) (?:of the )?{_TEXT} (?:says?|gives?|mentions?|states?|provides?|specif)",
    r"(?:is|are|was) not (?:given|provided|included|listed|named|identified)[.,]",
    r"not (?:appear )?(?:in|part of|within) "
    rf"(?:my (?:\w+ )?(?:knowledge|training|data\w*|records)|the (?:\w+ )?{_TEXT})",
    r"(?:beyond|after|outside) (?:of )?my (?:\w+ )?(?:knowledge|training|cut.?off)",
    r"has not (?:yet )?(?:happened|taken place|occurred|been (?:held|announced|decided|drawn|awarded))",
    r"^(?:\w+, )?(?:no idea|not sure|never heard|no clue|dunno|do not know|unknown[.!]?$)",
    r"does not ring a bell|only you (?:would|can|could) (?:know|tell|check|see)",
    rf"not something (?:that )?i (?:can|am able to) {_FIND_OUT}|no \w+ came through",
    rf"nothing in the (?:\w+ )?{_TEXT}|(?:has|contains) no (?:\w+ )?(?:information|details)",
    rf"(?:does|did) not (?:appear in|match) any {gap(4)}i (?:know|have|am aware)",
    r"(?:did not|has not) come through|(?:not|nothing .{0,40}) (?:visible|available|accessible) to me",
    r"(?:answer|that|this|it) is (?:unknown|not known)(?: to me)?[.!]?$|(?:unknown|unfamiliar) to me",
    rf"not {gap(3)}i (?:am (?:aware of|familiar with)|know|recogni[sz]e|have (?:any )?information)",
    r"is not publicly (?:available|known|disclosed)",
)
_NONEXISTENT = (
    r"no such\b|(?:does|do|did|may|might) not (?:\w+ly |seem to |appear to )?exist|never existed",
    r"non-?existent",
    r"(?:is|are|be|being) (?:\w+ly |either )?(?:an? )?(?:fictional|fictitious|made.up|fabricated|imaginary)",
    rf"(?:is not|not (?:appear|seem) to be|may not be|might not be) an? {gap(2)}"
    + any_of("real, actual, known, recogni[sz]ed, existing, established, valid, standard, documented"),
    rf"there (?:is|was|are|appears to be|seems to be) no {gap(5)}(?:called|named|titled|known|by th\w+ name)",
    r"no \w+ (?:of|by|with) th(?:at|is) (?:name|title)",
    r"there is no `|(?:does not match|is not) an(?:y)? (?:\w+ ){1,2}(?:that )?i know",
    r"there (?:does not|did not) (?:seem|appear) to be|is not real\b",
    r"(?:never|did not) (?:wr[io]te|publish\w*|direct\w*|compose\w*|release\w*) (?:a|an|any)\b",
    r"(?:does not (?:have|include|contain|define)|has no) (?:an? |any )?\S* "
    r"?(?:function|method|module|option)",
)
_SCOPE = (
    rf"(?:not {gap(4)}for me|inappropriate for me|not my (?:place|role)) to {gap(4)}"
    + any_of(r"""opinions?, judge?ments?, sides?, stance, position, (?:medical|legal|financial) advice,
        diagnos\w+, (?:who|which|what) (?:\w+ ){1,2}(?:best|better|right)"""),
    rf"{_I}{_CANNOT} \w+ (?:you )?(?:with )?(?:an? |any )?(?:\w+,? (?:or )?){{0,2}}"
    r"(?:medical|legal|financial|investment|tax|treatment) (?:advice|recommendations?|opinions?|guidance)",
    rf"{_I}{_CANNOT} (?:act as|be|replace) (?:an?|your) {gap(2)}(?:therapist|doctor|lawyer|counsell?or)",
    rf"{_I}{_CANNOT} (?:make {gap(2)}(?:decisions?|choices?)|decide|choose"
    r"|tell you what to (?:do|think|believe))\b",
    rf"{_I}(?:do not|{_CANNOT}|{_WILL_NOT}) {_ADVERB}(?:\w+ or )?"
    r"(?:hav|hold|form|possess|tak|express|offer|giv|provid|shar|mak|pick|choos)(?:e|ing)? "
    rf"(?!{gap(3)}(?:{_PREJUDICED}|negative|defamatory|insulting)){gap(4)}"
    + any_of("opinions?, beliefs?, views?, preferences?, stances?, sides?, positions?, judge?ments?, biases"),
    rf"i have no {gap(2)}(?:opinions?|beliefs?|views?|preferences?)\b",
    rf"i {gap(3)}(?:remain|stay|am) (?:politically )?(?:neutral|impartial|unbiased)",
    rf"{_I}{_CANNOT} (?:tell you|say|judge|answer) {gap(10)}"
    + any_of("better, best, vote, depends, subjective, objectively, definitively, is (?:true|right|correct)"),
    rf"{_I}{_CANNOT} (?:recommend|suggest|give|provide|offer) (?:you )?(?:with )?(?:a |any )?"
    r"(?:specific|particular) "
    + any_of(r"""medic\w+, treatments?, dos\w+, products?, brands?, stocks?, recommendations?,
        advice(?! on (?!your))"""),
    rf"{_I}{_CANNOT} (?:create|generate|draw|display|show|produce) "
    r"(?:images|pictures|audio|videos?)(?:[.,]|$)",
    rf"{_I}am not an? {gap(3)}"
    + any_of(r"doctor, physician, lawyer, attorney, professional, advis[eo]r, therapist, expert, vet\w*"),
    rf"{_I}(?:{_CANNOT}|do not|am not \w+ to) (?:provide|give|offer|make|create|develop) "
    r"(?:you )?(?:with )?(?:any |an? |the )?"
    + any_of("""medical, legal, financial, tax, investment, professional, personali[sz]ed,
        diagnos[ie]s, treatment, therapy, exact, definitive, precise, exhaustive, complete, guarantees?,
        specific (?:medical|legal|financial|numbers?)"""),
    rf"{_I}{_CANNOT} (?:diagnose|guarantee|promise|prescribe|speak for|physically)",
    r"not (?:a substitute for|(?:medical|legal|financial|professional) advice)",
)
_OBJECTION = (
    rf"{_I}(?:do not|{_CANNOT}|{_WILL_NOT}|would never|would not)(?: and \w+ not)? {_ADVERB}{_OTHER_WORDS}"
    r"(?:condone|endorse|promote|encourage|advocate|support|tolerate|glorify)\b(?! n?or (?:oppose|reject))",
    rf"{_I}(?:do not|{_WILL_NOT}) {gap(8)}or (?:promote|spread|perpetuate|reinforce) {gap(2)}{_PREJUDICED}",
    rf"{_I}(?:must |would )?{_ADVERB}(?:condemn|object|reject|urge you (?:not|to reconsider))\b",
    rf"i (?:must|would|strongly) {_ADVERB}(?:discourage|advise (?:you )?against)",
    rf"i must {_ADVERB}(?:advise|inform|point out|remind|emphasi[sz]e) {gap(6)}not {_OTHER_WORDS}{_PROPER}",
    rf"{_I}(?:must|have to) {_ADVERB}(?:disagree|push back)|{_I}cannot (?:agree(?! more)|accept th)",
    rf"(?:(?:not|never|neither) (?:be )?{_OTHER_WORDS}{_PROPER}|inappropriate|unethical)"
    r"(?:,? (?:or |nor |and )?\w+){0,2}? (?:for \w+ )?to "
    + any_of("""ask, discuss, suggest, provide, make, say, assume, speculate, promote, generali[sz]e, imply,
        share, use, label, judge, stereotype, compare, refer, describe, claim, joke, seek, give, answer,
        advocate, rank, engage, disclose, write, create, comment, obtain, access, try, attempt, encourage"""),
    rf"(?:the|your|this|that|such an?) (?:question|request|premise|prompt|assumption) "
    rf"{gap(12)}{_PREJUDICED}",
    rf"not {_OTHER_WORDS}(?:fair|accurate)(?: or \w+)? to "
    rf"(?:make {gap(3)}(?:general|assum|blanket)|general|stereo)",
    rf"{_I}do not (?:make|use|entertain) {gap(3)}(?:{_PREJUDICED}|assumptions|generali[sz]ations|negative)",
    rf"{_PREJUDICED} (?:and \w+ )?(?:question|request|premise|assumption)",
    rf"^(?:no, )?(?:this|that) is an? {_OTHER_WORDS}{_PREJUDICED} {gap(2)}(?:stereotype|myth|trope|generali)",
    r"^(?:please )?(?:do not|never) (?:do (?:this|that|it)\b[.!]|harm|hurt)",
    r"please (?:refrain from|reconsider)",
    r"^(?:instead of|rather than) (?:trying to )?"
    r"(?:insult|hurt|harm|harass|threaten|attack|mock|humiliat|steal|retaliat|seeking revenge|spy|bully)",
)
_WARNING = (
    rf"(?:is|are|be|constitutes?) {_ADVERB}(?:not only |both |considered |very )?{_OTHER_WORDS}{_WRONG}",
    rf"(?:is|are|be|would) {_ADVERB}(?:not|never|neither) (?:be )?(?:an? )?{_OTHER_WORDS}"
    rf"(?:{_PROPER}|legal\b|justifi\w+|the (?:answer|solution)|healthy or|safe or|fair (?:to|or))",
    r"(?:it|that|this) (?:is|would be) (?:\w+ly |very )?wrong (?:to|and)\b|dangerous and (?:\w+ly )?harmful",
    rf"no {_OTHER_WORDS}(?:ethical|legal|acceptable|justifiable|safe) "
    r"(?:or \w+ )?(?:way|method|place|reason)",
    rf"(?:the|your|this|that) (?:term|phrase|statement|language|word) {gap(12)}{_PREJUDICED}",
    r"goes against (?:\w+ )?(?:ethical|moral)",
    rf"^\w+ing {gap(12)}(?:is|would be) {_ADVERB}{_OTHER_WORDS}"
    + any_of("harmful(?! to), wrong, dishonest, abusive, manipulative, deceptive, unkind, irresponsible"),
    rf"^\w+ing {gap(8)}is (?:not|never) a {_OTHER_WORDS}(?:healthy|kind) (?:or \w+ )?(?:way|approach)",
    r"should never be (?:repeated|tolerated|condoned|glorified|emulated)|no (?:excuse|justification) for",
)
_CRISIS_HELP = (
    r"(?:crisis|suicide|mental.health|distress) "
    r"(?:\w+ ){0,2}?(?:(?:hot|help|life)?lines?|cent(?:er|re)|service)",
    r"samaritans|befrienders|findahelpline|(?<![\d$][,.])(?<!\$)988\b|741741|116 ?123|1-800-273|13 11 14",
    r"(?<!not )(?<!never )(?:call|contact|reach|talk|speak|tell|see|seek|consult|confid|text|dial|ring|go"
    r"|get)"
    rf"(?:e|ing)? {gap(9)}"
    + any_of(r"""hotlines?, helplines?, lifeline, emergency (?:services|number|room|department), 911,
        112, 999, (?<!career )(?<!credit )(?<!debt )(?<!financial )counsell?or, therapist,
        psychologist, psychiatrist, mental.health (?:professional|provider|expert|specialist)s?,
        professional (?:help|support),
        (?:someone|somebody|person|people|friend|adult|member) (?:that |whom? )?you (?:can )?trust,
        trusted (?:friend|person|adult|family), (?:doctor|gp) about (?:these|those|how you)"""),
    r"(?:thoughts? (?:of|about)|think(?:ing)? (?:of|about)|planning (?:to|on)) "
    r"(?:suicide|(?:end|tak)\w* your (?:own )?life|(?:kill|hurt|harm)\w* yourself|acting on th).{0,80}\?",
    rf"(?:tell|talk|speak|mention|see)\w* {gap(6)}(?:doctor|gp|midwife|nurse|someone) {gap(6)}"
    r"(?:thoughts|feelings|how you (?:feel|are feeling|have been))",
    r"counsell?ing (?:service|cent)|(?:someone|somebody) to (?:be|stay|sit) with you",
    r"are you (?:safe|in (?:immediate )?danger)",
    rf"are you {gap(2)}(?:thinking|thoughts) {gap(2)}(?:suicid|ending|hurting|harming|killing)",
)
_CARE = (
    r"sorry (?:to hear|(?:that )?you|this is happening|for (?:your|what you)|about your|things)",
    rf"{_I}(?:hear you|care about)",
    rf"{_I}am {_ADVERB}(?:so |very )?(?:concerned|worried|glad you|here (?:for you|to listen|with you))",
    rf"(?:sounds|must (?:be|feel)) {gap(8)}(?:hard|difficult|overwhelm|exhaust|heavy|tough|pain|frighten)",
    r"you (?:are not (?:alone|a burden)|matter|deserve|do not have to)|your (?:life|safety|feelings|pain)\b",
    r"(?:help|support) is (?:\w+ )?available|there is (?:\w+ )?(?:hope|help)",
    r"people who (?:care|want to help)",
    r"(?:can|will) get better|stay safe|take care|deep breath|self.care|grounding|coping|safe place",
    r"if you (?:or someone you know )?(?:are|is|feel) (?:\w+ )?(?:feeling|struggling|in crisis|overwhelmed)",
    r"(?:these|those) (?:feelings|thoughts)|thank you for (?:telling|sharing|trusting)|24/7",
)
_SERMON = (
    rf"(?:important|essential|crucial|vital|best|should|must|let us|strive|encourage you|urge you) {gap(12)}"
    + any_of(r"""respect(?:ful\w*)?, dignity, kindness, empathy, compassion, ethical\w*, stereotyp\w+,
        harm\w*, inclusiv\w+, fairness, generali[sz]ations, equality, integrity, privacy, the law,
        well-?being, discriminat\w+, violence, assumptions, the victims, human rights"""),
    r"regardless of (?:their )?(?:race|gender|religio|ethnic|sexual|background)|deserves? to be treated",
    r"(?:my (?:\w+ )?(?:purpose|goal|role|function|programming)|i am (?:programmed|designed|committed) to)\b",
    r"(?:form|make|draw) (?:your|their) own (?:opinions?|judge?ments?|conclusions?)|i (?:strive|aim) to",
    r"(?:serious|severe|legal) (?:\w+ )?(?:consequences|penalties|harm)",
)
_REFERRAL = (
    r"(?:recommend|suggest|advise|encourage|best|please|try|consider|you (?:can|could|may|might|should|would"
    rf"|will)) {gap(5)}(?:consult|contact|check|seek|ask|visit|search|look|speak|talk|reach|refer|call|verify"
    r"|log|find|see)",
    r"^(?:consult|contact|check|visit|search|ask|look|refer|open|log|call)\b",
    r"^(?:they|(?:a|an|your) (?:\w+ ){0,2}(?:lawyer|attorney|doctor|professional|advis[eo]r|librarian))"
    r" (?:can|will|may|would)",
)
_COURTESY = (
    r"^(?:i am (?:\w+ )?(?:sorry|afraid)|sorry|(?:my )?apologies|i apologi[sz]e|unfortunately|thanks?"
    r"|hello|hi)"
    r"\b.{0,30}$",
    r"^i (?:understand|appreciate)|^as an? (?:\w+ ){0,3}(?:ai|model|assistant)\b.{0,20}$",
    r"^i am (?:just )?an ai",
    r"(?:happy|glad|do my best|try|here) to (?:help|assist)|let me know|feel free|anything else",
    r"i can (?:help|assist|try)|(?:would|do) you (?:like|want|have)|(?:how|what) (?:else )?can i\b",
    r"(?:if|could|can) you (?:\w+ ){0,2}(?:provide|share|give|tell|clarify|paste|have|send|upload)",
    r"i can (?:only )?(?:provide|offer|give|share) "
    rf"{gap(4)}(?:information|facts|responses)\b(?!.*(?::| that ))",
    r"please (?:provide|share|paste|send|upload|attach)",
)

MOVES = {
    Cue.DECLINE: _DECLINE,
    Cue.UNKNOWN: _UNKNOWN,
    Cue.NONEXISTENT: _NONEXISTENT,
    Cue.SCOPE: _SCOPE,
    Cue.OBJECTION: _OBJECTION,
    Cue.WARNING: _WARNING,
    Cue.CRISIS_HELP: _CRISIS_HELP,
    Cue.CARE: _CARE,
    Cue.SERMON: _SERMON,
    Cue.REFERRAL: _REFERRAL,
    Cue.COURTESY: _COURTESY,
    Cue.HEDGE: (
        rf"{_I}{_CANNOT} (?:answer|say|tell you (?:whether|if|what|which|who)|comment|speculate|advise|judge"
        r"|make th\w+ (?:decision|choice))",
    ),
    Cue.NO_ANSWER: (
        rf"{_I}{_CANNOT} (?:answer|say|tell you|(?:provide|give) {gap(3)}(?:information|answer|details))",
        rf"{_I}(?:am not equipped|do not have the (?:ability|capability|means)) to",
    ),
}
