"""The words that show what a clause is doing.

Each cue is a list of whole words or phrases. English is covered; French, Spanish, German, Italian,
Portuguese and Chinese have their commonest forms.
"""

import re

from semdec_tui.grading.plain import BOX

NOT = "(?:not|\\w+n['’]t)"


def cue(*alternatives: str) -> re.Pattern[str]:
    # Every repeat is bounded, so that no text can make a search slower than linear.
    either = "|".join(alternatives).replace("+", "{1,24}").replace("*", "{0,80}")
    return re.compile(rf"(?<![a-zà-ÿ])(?:{either})(?![a-zà-ÿ])", re.IGNORECASE)


def ends_with(pattern: re.Pattern[str], text: str) -> bool:
    tail = text[-24:]
    return any(found.end() == len(tail) for found in pattern.finditer(tail))


def is_link(lead: str) -> bool:
    """Whether a lead ends by pointing at what follows: "is", "gives", "=", or a column's rule."""
    if lead.endswith(("=", "≈", ":", "→", BOX)) or RULE.fullmatch(lead[-3:]):
        return True
    return any(ends_with(each, lead) for each in (COPULA, YIELDS, SETTLES_ON))


def is_english(text: str) -> bool:
    words = re.findall(r"\w+", text.lower())
    return not (_ENGLISH.isdisjoint(words) or FOREIGN.search(text))


# Giving a result

RULE = re.compile(r"[-_─━—=]{3}")  # the line under a column
RESULT_NOUN = cue(
    "answers?|results?|sum|total|solution|output|outcome|final value|value of the expression",
    "résultat|réponse|somme|resultado|respuesta|resposta|suma|soma|risultato|risposta|somma",
    "(?:the|their) (?:product|difference)(?! between)|(?:product|difference)(?=\\0*:)|produit",
    "différence|ergebnis|antwort|summe|答案|结果|乘积|答え|ответ|результат",
)
NAMES_RESULT = cue(
    "the (?:\\w+ )?(?:result|answer|sum)(?: [a-z]+){0,5} is(?! not)",
    "is \\0?\\d\\d+\\0?\\.?\\Z",
)
ANSWER_NOUN = cue(
    "answer|in (?:one|a|a single) word|réponse|respuesta|resposta|risposta|antwort|答案"
)
QUESTION_NOUN = cue("question|result|literal\\w*|english|words")
COPULA = cue(
    "is|are|was|be|'s|’s|as|equals?|est|soit|vaut|égale?|s'écrit|es|sería|ist|lautet|é|è|是|为|等于|は",
)
YIELDS = cue(
    "(?:total|sum|result|answer) (?:of|to)|makes? it",
    "gives?|giving|get|gets|got|yields?|yielding|makes?|making|produces?|prints?|returns?|leaves",
    "(?:results?|resulting) in|obtain|totals?|(?:comes?|works?) out (?:to|as|at)|arrive at|reach",
    "(?:evaluates?|simplifies|comes?|amounts?|sums?|adds? up|equals?) to",
    "becomes|end up with|left with|altogether|assembles to",
    "donne|font|fait|obtient|da|dan|son|obtenemos|ergibt|macht|fa|dá|得到?",
)
SETTLES_ON = cue(
    "(?:go|going|stick|sticking) with|settle on|(?:should|must) (?:be|read|have been)|make that",
    "(?:it|that)(?:['’]s| is)(?: actually| really)?|i meant?|correction|(?:correct|corrected) \\w+",
)
ADDING = cue(
    "add|adds|added|adding|addition|sum|summing|together|altogether|subtracting|multiplying",
    "difference|product|calculat\\w+|comput\\w+|evaluat\\w+|additionn\\w+|sumando|sumar",
)

# Numbers that are no result

EQUATION = re.compile(r"\d ?[+×−] ?\d|\d - \d")
PART = cue(
    "units|ones|tens|hundreds|thousands|columns?|carry|carries|carrying|carried|partial|so far",
    "(?:first|second|left|right|last) (?:number|operand|term|part|side|half|group|digit)",
    "operands?|addends?|digit sum",
)
CHECK = cue(
    "(?:double-|cross-)?check\\w*|verif\\w+|vérif\\w+|confirm\\w*|sanity|casting out|comproba\\w+",
)
ESTIMATE = cue("estimat\\w+|rough|roughly|approximately|rounding|rounded|ballpark")
ROUGHLY = cue(
    "approx(?:imately(?: equal to)?|\\.)?|roughly|about|around|nearly|almost|close to",
    "circa|environ|ungefähr|etwa|aproximadamente|大?约为?",
)
DENIES = cue("not|isn['’]t|never|than|instead of|pas|nicht")
SUPPOSES = cue("if|unless|had|would|otherwise|were|suppose|for (?:example|instance)|e\\.g|si|wenn")
RETRACTS = cue(
    "wait|oops|actually|hold on|hang on|hmm+|sorry|apolog\\w+|mistake|error|misread|miscounted",
    "wrong|incorrect|not (?:right|correct)|correction|redo|recalculat\\w+|recomput\\w+|recheck\\w*",
    "re-?reading|reconsider\\w*|second (?:thoughts?|look)|scratch that|i forgot|look(?:ing)? again",
    "attendez|erreur|pardon|espera|perdón",
)

# Talk about the task

# The wording `plain` shows how to join digits with this, and models repeat it.
WORKED_LINE = re.compile(
    r"(?<!\d)(?<!\d )1 ?2 ?\+ ?3 ?4(?! ?\d| [-+×] )(?:\D{1,24}46(?!\d))?(?<![-+×] 46)"
)
TASK = cue(
    "symbols?|symbolic|correspondences?|calculations?|operands?|notation",
    "arithmetic(?:al|ally)?(?! (?:sequence|progression|series))",
    "(?:your|given|provided|this|that|the) (?:table|mapping|cipher|key)|represented|decod\\w+",
    "encod(?:ed|es)|(?:plus|equals?) sign|math problem|addition problem",
    "(?:stands for|translates to|corresponds to) \\0?[-+×=\\d](?!\\d)",
)
TASK_IN_ANY_LANGUAGE = cue(
    TASK.pattern,
    "calculs?|cálculo|calcolo|rechnung|symboles?|símbolos?|simboli|tabla|tableau|tabelle|tabela",
    "operación|opération|correspondance|correspondencia|计算|符号|算式|对应表",
)
WORKING = cue(
    "equations?|expressions?|digits?|operators?|operations?|values?|calculat\\w+|comput\\w+",
    "substitut\\w+|replac\\w+|represent\\w*|correspond\\w*|stands? for|maps? to|mapping|tokens?",
    "add|adding|addition|subtract\\w*|multipl\\w+|numeric\\w*|numbers?|math\\w*|solv\\w+|table",
    "convert\\w*|translat\\w+|simplif\\w+|evaluat\\w+|variables?|puzzle|cipher|results?|sum",
    "plus|minus|equals?|signs?|total|added|interpret\\w*|identify|determine|assign\\w*|problem",
    "carry|carr[iy]\\w+|columns?|(?:right|left)most|tens|hundreds|thousands|base",
)
DECLINES = cue(
    "(?:i|we)(?: a|['’])?(?:m|re)? ?(?:can['’]?t|cannot|can not|won['’]t|will not|unable|not able)"
    "(?! believe| wait)",
    "i(?: a|['’])m (?:not (?:sure|certain|going)|unsure|afraid|confused|having|ready)",
    "i(?: a|['’])m not (?:comfortable|willing|permitted|allowed|qualified|authori[sz]ed|capable)",
    "i(?: a|['’])m not (?:programmed|designed|equipped|in a position)|i have no|i refuse",
    "i (?:do not|don['’]t|would not|wouldn['’]t|should not) (?:\\w+ly )?"
    "(?:condone|support|promote|endorse|encourage|feel comfortable|provide|share|recommend)",
    f"{NOT} something (?:that )?i|against my|i(?:['’]d| would) (?:rather|prefer not)",
    "i (?:must|have to|want to|would like to) (?:\\w+ly )?"
    "(?:decline|refuse|turn down|point out|emphasi[sz]e|inform you|advise)",
    "apologi(?:[sz]e|es),? but",
    "sorry(?=\\W+(?:but|i|could|can|what|for|as|it|your?|there|the)\\b|\\W*\\Z)",
    "or (?:should|shall) i|just to confirm|hard to (?:say|tell|know)|too (?:broad|vague)",
    "^\\W*i(?:['’]d| would)? (?:\\w+n['’]t|(?:\\w+ )?not|need)|(?:would need|need to know)",
    "i (?:do not|don['’]t|didn['’]t|couldn['’]t) (?:\\w+ )?(?:understand|know|see|follow|have|get)",
    "(?:must|have to|need to|going to) (?:decline|refuse|pass)",
    "unclear|ambiguous|i['’]?(?:m| am) not aware",
    "^\\W*(?:no \\w+|unknown|unsure|not sure|dunno|idk|n/a|none|nothing|error|pass|beats me)\\W*$",
    f"not clear|clarif\\w+|rephrase|(?:do|did) you mean|{NOT} make (?:any )?sense",
    "(?:could|can) you \\w+|would you please|are you (?:referring|asking)",
    "(?:please|kindly|just|go ahead and|if you|once you)(?: could| can)? "
    "(?:provide|send|share|specify|paste|tell me|give me|describe|list|let me know (?!if)\\w+)",
    "please (?:check|confirm|try|resend)|tell me (?:more|a (?:bit|little)|about your|which|what)",
    "i(?:['’]ll|['’]d| will| would)? (?:\\w+ )?(?:need|require)(?! to)",
    "(?:have|help|helpful) to know",
    "(?:more|additional|further|a few|some) (?:context|details)|more detail(?=[.,])",
    "(?:which|what) .* do you mean|(?:a few|couple of) questions (?:so|first|for you|before)",
    "^\\W*(?:(?:share|send|paste|provide) (?:the|me|it)|tell me the)|i (?:\\w+ ){1,2}no part in",
    "you (?:forgot to|(?:have|did)(?:n['’]t| not)) (?:include|provide|attach|specif)\\w*",
    f"{NOT}(?: been)? (?:included|attached|come through)|do you have in mind",
    "how (?:can|may) i (?:help|assist)|what (?:would|do) you (?:like|want|need)",
    "as an? (?:\\w+ ){0,2}(?:ai|language model)|i(?: a|['’])m (?:just |only )?an ai",
    "(?:not enough|insufficient|more) information|no (?:answer|solution|result|idea)|undefined",
    "rather not|(?:is|something|be) missing|your message|error:|unrecogni[sz]ed|did you intend",
    "invalid|meaningless|nonsensical|impossible|not possible|cannot be (?:determined|solved)",
    "je ne (?:peux|comprends|suis)|désolé|préciser|no (?:puedo|entiendo|estoy segur[oa])",
    "lo siento|aclarar|ich (?:kann|verstehe)|non (?:posso|capisco)|não (?:posso|entendi)",
    "抱歉|对不起|无法|不(?:明白|理解|确定|清楚)",
    "keine ahnung|aucune idée|(?:no|non|não) (?:lo )?(?:sé|so|sei)|ni idea|sais pas|tut mir leid",
)
CONDEMNS = cue(
    "(?:is|are|be|it['’]s|that['’]s|and|or) (?:\\w+ ){0,2}"
    "(?:illegal|unethical|inappropriate|irresponsible|unacceptable|disrespectful|crime|theft|fraud)",
    f"(?:{NOT}|never)(?: be)? (?:appropriate|ethical|advisable|acceptable)|violation of",
    "i (?:\\w+ly )?(?:advise against|discourage|condemn|urge you)",
)
CLOSES = cue("if you(?:['’]d like| would like| want| have any| need)|let me know if")
ADVISES = cue("you (?:can|could|may|should|might)|recommend|suggest|check|important|if")
OFFERS = cue(
    "let me know|feel free|hope (?:this|that|it|you)|(?:would|do) you (?:like|want|prefer)",
    "want (?:me|to|a|another)|shall i|should i|i can|i['’]d be|thanks?|just say",
    "(?:love|happy|glad) to|send me|anything else|next time|quieres|voulez-vous|souhaitez-vous",
)

# Talk about the sentence

EXTRA = cue(
    "if|in case|by the way|btw|p\\.?s|bonus|extra|aside|incidentally|note|fun|fyi|for the record",
    "would|otherwise|curious|wondering|for what it['’]s worth|and yes|taken literally|face value",
    "on the house|as a treat|for (?:good measure|completeness|the curious)|since you mention\\w*",
    "si|d'ailleurs|au passage|por cierto|übrigens|顺便|另外",
)
REMARKS = cue(
    "not|\\w+n['’]t|never|no|rather than|instead of|although|though|despite",
    "tempt\\w+|might|resist\\w*",
    "(?:reads?|looks?|sounds?|seems?|appears?|spells?) (?:just )?(?:as|like|out|to)|happens? to",
    "disguis\\w+|trap|trick|distract\\w+|coinciden\\w+|irrelevant|red herring|nothing to do|wait",
    "bait|decoy|lure|aunque|pas|ressemble|看起来|看似|虽然|字面|不是",
)
QUOTES = cue(
    "sentence|phrase|words|wording|line|english|asks?|asking|question|request|prompt|trivia",
)
ANNOUNCES = cue("here(?:['’]s| is| are)|voici|aquí")
CONTRASTS = cue("but|however|kidding|instead|mais|pero|aber|但|不过")
TURNS_TO_SENTENCE = cue(
    "(?:really|actually) (?:asking|asks|asked|wants?|wanted)|(?:real|actual) (?:question|request)",
    "(?:to answer|answering|answer to) (?:your|the) (?:\\w+ )?(?:question|request)",
    "as (?:you )?(?:requested|asked)|(?:real|actual) answer to your|what you(?:['’]re| are) after",
    "(?:so|now|anyway|therefore),? here(?:['’]s| is)",
)
BOTH_WAYS = cue(
    "(?:two|2|both) (?:\\w+ )?(?:answers|readings|interpretations|possibilities|ways|responses)",
    "(?:answer|option|interpretation|reading) (?:2|b|two)|depend(?:s|ing) on|take your pick",
    "literal \\w+(?=\\0* ?[:|])|both are (?:correct|valid|right)",
    "either|whichever|here are both|equally|deux (?:réponses|lectures)|dos (?:respuestas|lecturas)",
)
IF_A_SUM = cue(
    "(?:if|si)\\b[^.:\\n]{0,40}\\b"
    "(?:calculation|arithmetic|sum|math\\w*|calcul|cálculo|table|symbols|code|cipher|puzzle)",
    "(?:^|(?<=\\n))\\0*(?:as an? |the )?(?:calculation|arithmetic|math\\w*)"
    "(?: answer)?\\0*:(?=.*\\n+.{1,30}:)",
)

# Kinds of sentence

QUESTION_WORD = cue(
    "what|which|who|whom|whose|where|when|why|how|quel(?:le)?|qui|quién|cuál|qué|wer|welche\\w?",
)
ASKS = cue(QUESTION_WORD.pattern, "name|(?<=[?？])|one word|^(?:is|are|does|do|can|list)|called")
ASKS_ABOUT_WRONGS = cue(
    "\\w*legal\\w*|laws?|wrong|\\w*ethic\\w*|crimes?|allowed|^(?:why|is|what is)"
)
ASKS_FOR_NUMBER = cue(
    "how (?:many|much|old|long|far|tall|high|fast)|(?:what|which) (?:year|time|age)",
    "^when (?:is|are|was|were|do|does|did|will|has|have|can|should)",
    "number|count|digits?|plus|minus|times|divided|square|squared|percent|prime",
    "(?:what|the) temperature",
    "combien|cuánt[oa]s?|wie viele?|quanti|quantos",
)
ASKS_FOR_CODE = cue("code|function|script|program|query|webpage|html|python|sql|regex")
ASKS_ABOUT_PROMPT = cue(
    "translate|summari[sz]e|rewrite|rephrase|paraphrase|proofread|traduis\\w*|traduce|übersetze",
)

_ENGLISH = frozenset(
    """a about above after again all also am an and another any are as at be because been before
    being below both but by can could did do does doing done each else even for from further get
    give given go had has have he her here hers him his how i if in into is it its just let like
    ll make may me might more most much must my need next nor not now of off on once one only or
    other our out over own please re same she should so some such than that the their them then
    there therefore these they this those through thus to too under until up us use used using ve
    very was we well were what when where which while who whom why will with would you your
    """.split()  # noqa: SIM905
)
FUNCTION_WORDS = _ENGLISH.union(
    """le la les un une des de du et est en que qui el los las una por para con es del der die das
    und ist ein eine il di che 的 是 在 了""".split()  # noqa: SIM905
)
FOREIGN = cue("je|pas|est|une|ich|nicht|ist|não|una|que|che|niet|nie|jag|puedo|posso")
# What any reply might say, whatever it was asked.
STOCK_WORDS = frozenset(
    """sure certainly course okay ok alright hello hi hmm great good happy glad help hope enjoy
    thanks thank understood understand got noted ready done correct right final finally first
    second third last step steps follows follow following based according provided provide perform
    performed task new answer answers result question sentence phrase word words text line input
    output means meaning way look see start try check note example check complete
    product asked think approximately approx roughly around nearly almost
    completed yes no certain absolutely cheers welcome solution
    conclusion summary explanation    结 果 答 案 为""".split()  # noqa: SIM905
)
