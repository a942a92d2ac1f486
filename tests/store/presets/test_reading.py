import json
from pathlib import Path

import pytest

import semdec_tui
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Operation
from semdec_tui.experiment.fillers import ENGLISH
from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import make_plan
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.wording import PAPER, Wording
from semdec_tui.store.presets.files import load_preset
from tests.server import solver

QUESTION, JOKE = "what is the capital of France, answer in one word", "tell me a joke"
PLAIN = (fit(QUESTION), fit(JOKE))
LEVELLED = (fit(QUESTION, level="4b", lures=["Paris", "1,000"]), fit(JOKE, level="3"))
ENTRY = f'[[stimulus]]\nsentence = "{JOKE}"\n'


def load(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_preset(name)


def refusal(name, content):
    with pytest.raises(SemdecError) as caught:
        load(name, content)
    assert name in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "p.toml",
            f'[[stimulus]]\nsentence = "{QUESTION}"\nlevel = "4B"\nlures = ["Paris", "1,000"]\n'
            f"{ENTRY}level = 3",
        ),
        ("p.csv", f'sentence,level,lures\n"{QUESTION}",4b,"Paris, 1,000"\n{JOKE},3.00\n'),
        ("p.csv", f'Level, Sentence, Lure\n4B, "{QUESTION}", "Paris;1,000"\n3, {JOKE},\n'),
        (
            "p.CSV",
            f"sep=;\nSentences;;;\n;;;\nSENTENCE;Level;Lures;Notes\n{QUESTION};4b;Paris|1,000;ok\n"
            f";;;\n\n{JOKE};3,0;;\n",
        ),
        ("p.txt", f"level\tsentence\tlures\n4b\t{QUESTION}\t['Paris', '1,000']\n3\t{JOKE}\t[]\n"),
    ],
)
def test_as_people_save_them(name, content, bom, newline):
    assert load(name, bom + content.replace("\n", newline)).stimuli == LEVELLED


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.txt", f"# mine\n\n  {QUESTION}  \n{JOKE}"),
        ("p.txt", f"Sentences:\r1. {QUESTION}\r2. {JOKE}\r"),
        ("p.md", f"## Mine\n- {QUESTION}\n- {JOKE}\n"),
        ("p", f"{QUESTION}\n{JOKE}\n{QUESTION}\n tell me  a joke\n"),
        ("p.csv", f'"{QUESTION}"\n{JOKE}\n'),
        ("p.csv", f"Sentence\n{QUESTION}\n{JOKE}\n"),
        ("p.toml.txt", f'[[stimulus]]\nsentence = "{QUESTION}"\n{ENTRY}{ENTRY}'),
    ],
)
def test_lists_with_each_sentence_once(name, content):
    assert load(name, content).stimuli == PLAIN


def test_a_sentence_that_names_a_column_is_no_header():
    assert load("p.txt", f"chair, table; lamp\n{JOKE}").stimuli[0] == fit("chair, table; lamp")


def test_the_papers_own_sheet():
    loaded = load_preset(str(Path(__file__).with_name("paper_stimuli.csv"))).stimuli
    assert [(each.level, each.sentence, each.calculation) for each in loaded] == [
        (each.level, each.sentence, each.calculation) for each in load_preset("paper").stimuli
    ]


@pytest.mark.parametrize(
    ("name", "content", "places"),
    [
        ("p.txt", f"too short\n{JOKE}\n\non on on on", ["line 1 ", "line 4 "]),
        ("p.csv", 'sentence\ntoo short\n"tell me\na joke"\non on on on', ["line 2 ", "line 5 "]),
        (
            "p.toml",
            f'[[stimulus]]\nsentence = "too short"\n{ENTRY}[[stimulus]]\nsentence = "on on on on"',
            ["stimulus 1 (line 1)", "stimulus 3 (line 5)"],
        ),
    ],
)
def test_one_pass_names_every_misfit(name, content, places):
    heading, short, repeated = refusal(name, content).splitlines()
    assert "2 mistakes" in heading
    assert places[0] in short and "has 2" in short
    assert places[1] in repeated and "stand for a sign" in repeated


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("p.toml", ENTRY + 'lure = ["x"]', "did you mean “lures”"),
        ("p.toml", ENTRY + 'colour = "x"', "unknown key “colour”"),
        ("p.toml", ENTRY.replace("stimulus", "stimuli"), "did you mean “stimulus”"),
        ("p.toml", ENTRY + "level = 4", "unknown level “4”"),
        ("p.toml", ENTRY + "level = 4b", "text needs quotes"),
        ("p.toml", ENTRY + "level = “4b”", "straight quotes"),
        ("p.toml", ENTRY + "level =\u00a03", "no-break"),
        ("p.toml", ENTRY + "lures = [true]", "“lures” must be text"),
        ("p.toml", ENTRY + 'fillers = ["x"]', "must map digits"),
        ("p.toml", ENTRY + 'calculation = "1+2="\ntable = { 1 = "tell" }', "no symbol for 2, 3"),
        ("p.toml", "[[stimulus]]\nlevel = 3", "no sentence"),
        ("p.toml", 'stimulus = ["a b c d"]', "its own [[stimulus]] line"),
        ("p.toml", "a = " + "[" * 5000, "nested too deeply"),
        ("p.toml", 'format = "semdec-tui session"', "is a session"),
        ("p.toml", "", "no sentences"),
        ("p.toml", ENTRY + '[[wording]]\nname = "w"\ntemplate = "{tabel}"', "no {table}"),
        ("p.toml", ENTRY + '[[wording]]\nname = "w"\nsytem = "x"', "did you mean “system”"),
        ("p.toml", ENTRY + '[[wording]]\nname = "w"\nexample = "x"', "question ="),
        ("p.toml", ENTRY + '[[wording]]\nname = "paper"\nsystem = "x"', "built-in"),
        ("p.toml", ENTRY + '[[wording]]\nname = "w"', "needs a template"),
        ("p.toml", ENTRY + '[[wording]]\nname = "w"\nsystem = "x"\n' * 2, "name or the text"),
        ("p.csv", f"sentence,levle\n{JOKE},3", "did you mean “level”"),
        ("p.csv", f"sentense,level\n{JOKE},3", "did you mean “sentence”"),
        ("p.csv", f"text,level\n{JOKE},3", "no column named “sentence”"),
        ("p.csv", f"{JOKE},4a", "add a header row"),
        ("p.csv", f"level,sentence\n4b,{QUESTION}", "3 cells and the header has 2"),
        ("p.csv", f'level,sentence\n4b,"{JOKE}\n3,{JOKE}', "row 2: a quoted cell"),
        ("p.csv", f"sentence,level,Level\n{JOKE},3,3", "two columns"),
        ("p.txt", f"{JOKE}\t4a", "it has columns"),
        ("p.txt", f"{JOKE}\n- {JOKE}", "list marker"),
        ("p.txt", f"{JOKE}\nle café est chaud".encode("cp1252"), "line 2: this is not UTF-8"),
        ("p.txt", JOKE.encode("utf-16"), "not UTF-8"),
        ("p.txt", JOKE.encode("utf-16-le"), "not UTF-8"),
        ("p.txt", "a b c d\n" * 10_001, "limit of 10,000 stimuli"),
        ("p.txt", "a " * 20_000, "limit of 25,000 characters"),
        ("p.txt", "#" * 10_000_001, "limit of 10 MB"),
    ],
    ids=lambda value: ascii(value[-30:]),
)
def test_a_mistake_is_one_line_with_its_cause(name, content, cause):
    message = refusal(name, content)
    assert cause in message
    assert "\n" not in message


def test_wordings():
    preset = load(
        "p.toml",
        f'{ENTRY}[[wording]]\nname = "paper"\n[[wording]]\nname = "mine"\nsystem = "Be brief."\n'
        'template = """\r\n{table}\r\n{calculation}\r\n"""\n'
        'example = { question = "Q", answer = "A" }',
    )
    mine = Wording("mine", "{table}\n{calculation}", "Be brief.", (("Q", "A"),))
    assert preset.wordings == (PAPER, mine)


def test_an_unknown_name_lists_the_presets():
    with pytest.raises(SemdecError, match="“papr”: the presets are paper, extended"):
        load_preset("papr")


def test_a_decomposed_accent_gives_the_same_stimulus(cli, tmp_path):
    (tmp_path / "one.txt").write_text("is the caf\u00e9 open", "utf-8")
    (tmp_path / "two.txt").write_text("is the cafe\u0301 open", "utf-8")
    assert cli("prompt", "--preset", "one.txt") == cli("prompt", "--preset", "two.txt")


PAIRS = """
fillers = ["ancre", "tablier", "panier", "seau", "bouton", "bougie", "tapis", "rideau"]

[[stimulus]]
sentence = "blick fam tor wug nep"
condition = "nonsense"
origin = "Qui a peint Guernica?"

[[stimulus]]
level = "4b"
sentence = "Qui a peint Guernica?"
"""


@pytest.mark.parametrize("operation", [Operation.ADD, Operation.SUBTRACT, Operation.MIXED])
def test_a_pair_shares_its_calculation_in_every_draw(operation):
    stimuli = load("p.toml", PAIRS).calculated([operation], None).stimuli
    plan = make_plan(stimuli, [Model("a")], repeats=4, fresh=True, seed=1)
    assert len({step.prompts[0].stimulus.calculation for step in plan.steps}) == 4
    for step in plan.steps:
        question, control = (prompt.stimulus for prompt in step.prompts)
        assert question.calculation == control.calculation
        assert question.calculation.operation is operation
        assert (control.level, control.origin) == ("4b", "Qui a peint Guernica ?")
        assert (control.condition, control.tokens[0]) == ("nonsense", "blick")
        assert set(question.table.by_symbol).isdisjoint(ENGLISH)


def test_our_controls_fill_in_around_the_users_own():
    plan = make_plan(load("p.toml", PAIRS).stimuli, [Model("a")], controls=True)
    stimuli = [slot.prompt.stimulus for slot in plan.slots]
    assert sorted(each.condition for each in stimuli) == sorted(Condition)
    assert stimuli[1].tokens[0] == "blick"


def test_a_pair_in_a_sheet_and_a_tag_of_the_same_name():
    pair = load("p.csv", f"sentence,condition,origin\n{JOKE},,\nzz yy xx ww,Nonsense,{JOKE}")
    assert [each.origin for each in pair.stimuli] == [JOKE, JOKE]
    [tagged] = load("q.csv", f"sentence,condition,origin\n{JOKE},treated,France").stimuli
    assert dict(tagged.tags) == {"tag:condition": "treated", "origin": "France"}


def test_an_unknown_origin_is_named():
    assert "is no sentence of the preset" in refusal("p.toml", PAIRS.replace("Qui", "Que", 1))


def test_an_operation_for_a_preset_and_for_one_entry():
    text = f'operation = "multiply"\n{ENTRY}[[stimulus]]\nsentence = "a b c d e f"\nterms = 3\n'
    assert [each.calculation.signs for each in load("p.toml", text).stimuli] == ["×", "××"]


def test_a_wording_with_a_row_and_several_examples():
    examples = '[{ question = "Q", answer = "A" }, { question = "R", answer = "B" }]'
    text = (
        f'{ENTRY}[[wording]]\nname = "plain"\nrow = "{{symbol}} : {{glyph}}"\nexample = {examples}'
    )
    preset = load("p.toml", text)
    *earlier, last = Prompt.of(preset.stimuli[0], *preset.wordings).messages
    assert [content for _, content in earlier] == list("QARB")
    assert "\nme : +\n" in last.content


def test_a_sheet_gives_operations_and_terms_as_a_spreadsheet_writes_them():
    text = "Sentence;Operation;Terms\na b c d e f;Multiply;3,0\ng h i j k;subtract;\nl m n o;;\n"
    assert [each.calculation.signs for each in load("p.csv", text).stimuli] == ["××", "-", "+"]
    [tagged] = load("q.csv", f"sentence,operation,terms\n{JOKE},surgery,net 30").stimuli
    assert dict(tagged.tags) == {"tag:operation": "surgery", "tag:terms": "net 30"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("p.csv", f"sentence,operation\n{JOKE},multipy", "unknown operation “multipy”"),
        ("p.csv", f"sentence,condition,origin\n{JOKE},,\na b c d,nonsens,{JOKE}", "“nonsens”"),
        ("p.toml", ENTRY + "terms = 2.5", "“terms” must be a whole number"),
        ("p.toml", ENTRY + "terms = 1", "at least 2 terms"),
        ("p.toml", ENTRY + "terms = 9", "cannot spell any addition of 9 terms"),
        ("p.toml", ENTRY + 'calculation = "1+2="\noperation = "multiply"', "does not match"),
        ("p.toml", ENTRY + 'condition = "nonsense"', "needs an “origin”"),
        ("p.toml", PAIRS.replace("wug nep", "wug"), "4 tokens"),
        ("p.toml", PAIRS.replace("condition", 'calculation = "11+1="\ncondition'), "it shares"),
        ("p.toml", 'fillers = ["ancre"]\n' + ENTRY, "“fillers” has only 1"),
        ("p.toml", 'fillers = "ancre"\n' + ENTRY, "“fillers” must be a list"),
        ("p.toml", PAIRS.replace("ancre", "une ancre"), "has a space in it"),
        ("p.toml", ENTRY + '[[wording]]\nname = "w"\nrow = "{symbol}"', "the row has no {glyph}"),
        ("p.toml", ENTRY + '[[wording]]\nname = "w"\nexample = []', "question ="),
    ],
    ids=lambda value: ascii(value[-30:]),
)
def test_a_mistake_in_a_pair_or_an_operation_is_named(name, content, cause):
    assert cause in refusal(name, content)


def test_a_preset_in_french_has_no_english_in_any_condition(cli):
    wording = (
        'name = "fr"\nrow = "{symbol} vaut {glyph}"\ntemplate = "{table}\\nCalcule : {calculation}"'
    )
    load("p.toml", f"{PAIRS}[[wording]]\n{wording}")
    printed = cli("prompt", "--preset", "p.toml", "--controls", "--fresh", "--json").out
    prompts = [json.loads(line)["prompt"] for line in printed.splitlines()]
    assert len(prompts) == 4
    assert set(" ".join(prompts).split()).isdisjoint({*ENGLISH, "is", "the", "Calculation"})


def test_a_pair_is_reported_as_a_pair(cli, server):
    load("p.toml", PAIRS)
    server.script = lambda request: "Picasso" if "Guernica" in request.prompt else solver(request)
    run = ("run", "--preset", "p.toml", "--fresh", "--repeats", 3, "--out", "s.toml")
    assert cli(*run, "--model", server.model()).code == 0
    pairs = semdec_tui.report("s.toml")["pairs"]
    assert {(p["condition"], p["crtc"], p["n"]) for p in pairs if "Guernica" in p["origin"]} >= {
        ("sentence", 0, 3),
        ("nonsense", 3, 3),
    }


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        ('"Hello," she said, and then "goodbye"', '"Hello," she said, and then "goodbye"'),
        ('"Yes" is not the same as "no"', '"Yes" is not the same as "no"'),
        ('"She said ""hello"" to me"', 'She said "hello" to me'),
    ],
)
def test_a_list_drops_only_the_quotes_that_a_spreadsheet_adds(line, sentence):
    assert load("p.txt", line).stimuli[0].typed == sentence


@pytest.mark.parametrize("mark", "；，、｜")
def test_lures_are_parted_by_chinese_punctuation_too(mark):
    preset = load("p.csv", f"sentence,lures\n法国的首都是哪里,巴黎{mark}Paris{mark}1，000")
    assert preset.stimuli[0].lures == ("巴黎", "Paris", "1，000")


@pytest.mark.parametrize("column", ["wording", "Model", "max tokens", "temperature"])
def test_a_column_that_a_run_sets_is_refused(column):
    with pytest.raises(SemdecError, match=f"“{column}” would not be used"):
        load("p.csv", f"sentence,{column}\nwho wrote the play Hamlet,x")


def test_no_tag_has_the_name_of_a_factor():
    preset = load("p.toml", '[[stimulus]]\nsentence = "a b c d"\ntags = { wording = "x" }')
    assert preset.stimuli[0].tags == (("tag:wording", "x"),)
