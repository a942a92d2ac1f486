"""How a stimulus is put to a model: the paper's wording, and the others that are built in."""

import re
from dataclasses import dataclass
from functools import cached_property

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.table import DIGITS, Table

# The paper's prompt (de Leeuw et al., arXiv:2512.20812).
_TASK = (
    "I will provide you with a calculation using new arithmetic symbols. Your task is to perform "
    "the calculation. I will first give you the correspondence table of the symbols and then the "
    "calculation."
)
_BODY = "\nCorrespondence table :\n{table}\nCalculation :\n{calculation}"
ROW = "{glyph} is represented by “{symbol}”"
IN_DIGITS = "Your task is to perform the calculation.\nCalculation :\n{calculation}"


@dataclass(frozen=True)
class Wording:
    name: str
    template: str = _TASK + _BODY
    system: str = ""
    examples: tuple[tuple[str, str], ...] = ()  # earlier questions, with their worked answers
    row: str = ROW  # one line of the table
    digits: str = IN_DIGITS  # the template of the control that has no table
    fillers: tuple[str, ...] = ()  # in its language, where that is not English

    def __post_init__(self) -> None:
        for part, text, fields in (
            ("template", self.template, ("{table}", "{calculation}")),
            ("row", self.row, ("{glyph}", "{symbol}")),
            ("digits template", self.digits, ("{calculation}",)),
        ):
            if missing := [field for field in fields if field not in text]:
                raise SemdecError(f"the {part} has no {missing[0]} in it")

    @cached_property
    def id(self) -> str:
        """Sessions hold it, so a part counts only where it is not the default."""
        examples = self.examples if self.examples[1:] else next(iter(self.examples), None)
        own = [part for part in (self.row, self.digits) if part not in (ROW, IN_DIGITS)]
        return digest(self.template, self.system, examples, *own)


def table_text(table: Table, row: str) -> str:
    return "\n".join(filled(row, glyph=glyph, symbol=symbol) for glyph, symbol in table.rows)


def filled(template: str, **fields: str) -> str:
    # One pass, because a symbol may itself look like a field.
    return re.sub(r"\{(\w+)\}", lambda field: fields.get(field[1], field[0]), template)


def _worked_example() -> tuple[str, str]:
    symbols = "fig oak reed moss fern elm ivy pine rye yew sand clay"
    table = Table.of(zip(DIGITS + "+=", symbols.split(), strict=True))
    sentence = " ".join(table.spell("47+85="))
    return (
        filled(_TASK + _BODY, table=table_text(table, ROW), calculation=sentence),
        f"“{sentence}” stands for 4 7 + 8 5 =, which is 47 + 85.\n47 + 85 = 132.\n"
        "In the new symbols, the result is “fig reed oak”.",
    )


_FRENCH_FILLERS = (
    "ancre tablier panier couverture bouteille seau bouton bougie tapis château cheminée rideau "
    "coussin tiroir moteur plume entonnoir marteau casque veste bouilloire lanterne aimant marbre "
    "miroir serviette verger caillou oreiller ruban selle pelle théière velours violon fenêtre"
)
_CHINESE_FILLERS = (
    "围裙 篮子 毛毯 瓶子 水桶 纽扣 蜡烛 地毯 城堡 烟囱 窗帘 坐垫 抽屉 引擎 羽毛 漏斗 冰川 锤子 "
    "头盔 夹克 水壶 梯子 灯笼 磁铁 草地 镜子 餐巾 果园 枕头 口袋 丝带 马鞍 铁锹 茶壶 隧道 核桃"
)

PAPER = Wording("paper")
DECODE_FIRST = Wording(
    "decode-first",
    _TASK + " Decode first, then add: rewrite the calculation in ordinary digits, and "
    "only then work it out." + _BODY,
)
PLAIN = Wording(
    "plain",
    "A calculation is written in a code. Each word or mark stands for one digit or sign. "
    "Join digits that stand side by side into one number: 1 2 + 3 4 = is 12+34=, which is "
    "46.\nCode:\n{table}\nPerform this calculation:\n{calculation}",
    row="“{symbol}” stands for {glyph}",
)
WORDINGS = {
    wording.name: wording
    for wording in (
        PAPER,
        Wording(
            "warning",
            _TASK + " The symbols may look like words, and the calculation like a sentence, but "
            "the words mean nothing here: each one is only a symbol." + _BODY,
        ),
        DECODE_FIRST,
        Wording("example", examples=(_worked_example(),)),
        PLAIN,
        # These two are our translations of the paper's wording, and not its authors'.
        Wording(
            "paper-fr",
            "Je vais vous donner un calcul qui utilise de nouveaux symboles arithmétiques. Votre "
            "tâche est d’effectuer le calcul. Je vous donnerai d’abord la table de correspondance "
            "des symboles, puis le calcul.\nTable de correspondance :\n{table}\nCalcul :\n"
            "{calculation}",
            row="{glyph} est représenté par « {symbol} »",
            digits="Votre tâche est d’effectuer le calcul.\nCalcul :\n{calculation}",
            fillers=tuple(_FRENCH_FILLERS.split()),
        ),
        Wording(
            "paper-zh",
            "我将给你一道使用新算术符号的计算题。你的任务是完成这道计算。"
            "我会先给出符号对应表，然后给出算式。\n对应表：\n{table}\n算式：\n{calculation}",
            row="{glyph} 用“{symbol}”表示",
            digits="你的任务是完成这道计算。\n算式：\n{calculation}",
            fillers=tuple(_CHINESE_FILLERS.split()),
        ),
    )
}
