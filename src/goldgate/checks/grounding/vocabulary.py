"""The closed classes of English and German words that grounding must tell from content."""

from msgspec import Struct


class Vocabulary(Struct, frozen=True, eq=False):
    name: str
    """As the Snowball stemmers spell it."""
    function_words: frozenset[str]
    """Grammar, conversational filler and references to the source. They assert nothing."""
    linking_words: frozenset[str]
    """Verbs that a rewording adds only to join the source's words: "the tower stands 330 m tall"."""
    negations: frozenset[str]
    hedges: frozenset[str]
    """Conditions, and words that may stand for a negation. A clause with one contradicts nothing."""
    clause_openers: frozenset[str]
    personal_words: frozenset[str]
    """The speaker's own experience and taste. One is enough to take a claim beyond its source."""
    same_as: dict[str, str]
    """Forms that no stemmer joins and the commonest synonyms, each with the form that stands for it."""
    opposites: str
    """Each word before a slash opposes each after it, up to the next comma."""
    months: str


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _forms(groups: str) -> dict[str, str]:
    return {form: group.split()[0] for group in groups.split(",") for form in group.split()[1:]}


ENGLISH = Vocabulary(
    "english",
    function_words=_words("""
        a an the this that these those it its itself he him his himself she her hers herself they them their
        theirs themselves you your yours yourself we us our ours there here who whom whose which what when
        where why how be am is are was were been being have has had having do does did done doing will would
        shall should can could may might must get gets got and or but so yet if then than as because since
        while although though however whereas also too of in on at to for from by with about into onto upon
        through throughout during within across among between around along per via up out off any some such
        each every both either other another own same very just quite rather really actually indeed still
        even much well yes yeah yea yep oh ok okay sure certainly absolutely please according additionally
        moreover furthermore therefore thus overall approximately roughly nearly almost currently mr mrs ms
        dr
    """),
    linking_words=_words("""
        uses using runs stands takes lasts costs offers provides features contains comes located based lies
        amounts totals reaches reached
    """),
    negations=_words("not no never none nobody nothing nowhere neither nor cannot without non unable"),
    hedges=_words("""
        if unless whether until except instead rather only avoid avoiding prevent prevents fail fails failed
        failure lack lacks lacking refuse refused refuses deny denied denies declined yet hardly
    """),
    clause_openers=_words("and but while whereas although though however because if unless when which who"),
    personal_words=_words("""
        i me my mine myself love hate enjoy favorite favourite awesome amazing great cool fun funny nice
        interesting beautiful wonderful fantastic delicious terrible awful boring
    """),
    same_as=_forms("""
        begin began begun begins start starts started, call called known named referred termed,
        usually normally typically generally commonly, often frequently, large big,
        need needs require requires, become became, break broke broken, bring brought, build built,
        buy bought purchase purchased, catch caught, choose chose chosen, come came, draw drew drawn,
        drive drove driven, eat ate eaten, fall fell fallen, fight fought, fly flew flown, give gave given,
        go went gone goes, grow grew grown, hear heard, hold held, keep kept, know knew, lead led,
        leave left, lose lost, make made, mean meant, meet met, pay paid, rise rose risen, run ran,
        say said, see saw seen, sell sold, send sent, shoot shot, show shown, sing sang sung,
        speak spoke spoken, spend spent, stand stood, steal stole stolen, strike struck, take took taken,
        teach taught, tell told, think thought, throw threw thrown, wear wore worn, win won,
        write wrote written, child children, man men, woman women, person people, foot feet, tooth teeth,
        mouse mice, life lives, i me my mine myself, percent % pct, dollar $ usd, euro € eur,
        pound £ gbp lb lbs, kilometre kilometer kilometers km, metre meter meters m,
        centimetre centimeter centimeters cm, kilogram kg kilo kilos, gram g, milligram mg,
        litre liter liters, hour h hr hrs, minute min mins, gigabyte gb, megabyte mb, january jan,
        february feb, august aug, september sep sept, october oct, november nov, december dec,
        color colour colours, center centre centres, license licence licences
    """),
    opposites="""
        rise increase grow gain raise climb / fall decrease drop decline shrink cut reduce, open / close,
        win / lose, buy / sell, before / after, more over above / less fewer under below,
        high higher / low lower, highest / lowest, largest biggest / smallest, maximum / minimum,
        first / last, profit / loss, accept approve allow permit / reject deny refuse forbid prohibit ban,
        include / exclude, enable / disable, start begin / end stop, always / rarely, north / south,
        east / west, best / worst, better / worse, required mandatory / optional, succeed pass / fail,
        oldest older / youngest younger, guilty convicted / innocent acquitted, import / export,
        earlier / later, safe / dangerous
    """,
    months="January February March April May June July August September October November December",
)

GERMAN = Vocabulary(
    "german",
    function_words=_words("""
        der die das den dem des ein eine einen einem einer eines dieser diese dieses diesen diesem er sie es
        ihn ihm ihr ihre ihren ihrem ihrer ihres ihnen sein seine seinen seinem seiner seines du dich dir
        dein deine deinen wir uns unser unsere unseren unserem unserer man sich wer was wo wie wann welche
        welcher welches ist sind bin bist war waren gewesen sei hat haben habe hast hatte hatten wird werden
        wurde wurden worden würde kann können kannst konnte muss müssen musst soll sollen darf dürfen gibt
        und oder aber sondern denn dass weil wenn falls ob als da damit dabei dafür davon dann doch jedoch
        auch noch schon sehr so sowie also zudem außerdem in im ins an am auf aus bei beim mit von vom zu
        zum zur für um durch gegen bis ab seit pro je innerhalb binnen während laut gemäß etwa rund ca circa
        ungefähr jede jeder jedes jeden jedem ja gern gerne bitte natürlich hier dort insgesamt derzeit herr
        frau dr beträgt betragen betrug liegt liegen lag erfolgt erfolgen uhr
    """),
    linking_words=_words(
        "dauert kostet kosten bietet nutzt verwendet befindet sitzt gilt gelten erhalten läuft"
    ),
    negations=_words("nicht kein keine keinen keinem keiner keines nie niemals niemand nichts weder ohne"),
    hedges=_words("wenn falls ob außer statt nur erst kaum vermeiden fehlt fehlen"),
    clause_openers=_words("und aber sondern während obwohl jedoch doch weil wenn falls"),
    personal_words=_words("ich mich mir mein meine meinen liebe hasse toll großartig wunderbar schrecklich"),
    same_as=_forms("""
        firma unternehmen, prozent %, euro € eur, dollar $ usd, kilometer km, kilogramm kg kilo, gramm g,
        stunde std h, minute min, ich mich mir mein meine meinen, steigen stieg stiegen gestiegen,
        sinken sank sanken gesunken, beginnen begann begonnen, schließen schloss geschlossen,
        gelten gilt galt, nehmen nimmt nahm genommen, erhalten erhält erhielt,
        schreiben schrieb geschrieben, gewinnen gewann gewonnen, verlieren verlor verloren,
        gehen ging gegangen, kommen kam, bringen brachte gebracht
    """),
    opposites="""
        steigen erhöhen wachsen / sinken senken fallen, öffnen / schließen, gewinnen / verlieren,
        kaufen / verkaufen, vor / nach, mehr über / weniger unter, mindestens / höchstens,
        erlaubt / verboten, gewinn / verlust, beginnen / enden, kostenlos / kostenpflichtig,
        annehmen genehmigen / ablehnen
    """,
    months="Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
)

CONJUNCTIONS = _words("and or nor und oder noch sowie")
APPROXIMATIONS = _words(
    "about around approximately roughly nearly almost some etwa rund ca circa ungefähr fast"
)
PRONOUNS = _words("he she it they his her its their this these er sie es")
TITLES = _words("mr mrs ms dr prof herr herrn frau")
UNITS = _words("""
    percent dollar euro pound cent second minute hour day week month year decade century metre kilometre
    centimetre mile foot inch gram kilogram milligram ton litre gigabyte megabyte fahrenheit celsius
    prozent sekunde stunde tag woche monat jahr meter kilometer gramm kilogramm tonne liter
""")
