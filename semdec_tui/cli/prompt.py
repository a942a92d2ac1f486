"""`semdec-tui prompt`: the exact prompts of a selection."""

from argparse import Namespace

from semdec_tui.cli.output import say, write, write_json_lines
from semdec_tui.cli.selection import selection_of
from semdec_tui.experiment.plan import drawn_for, new_seed, paired, step_prompts
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.stimulus import Condition


def prompt(args: Namespace) -> int:
    preset, wordings = selection_of(args).chosen()
    groups = paired(preset.stimuli)
    if args.fresh:
        seed = args.seed
        if seed is None:
            seed = new_seed()
            say(f"Drawn with --seed {seed}")
        groups = [drawn_for(each, seed, repeat=1) for each in groups]
    prompts = (
        prompt
        for group in groups
        for wording in wordings
        for prompt in step_prompts(group, wording, tuple(Condition) if args.controls else ())
    )
    if args.json:
        write_json_lines(map(_row, prompts))
    else:
        for number, prompt in enumerate(prompts):
            write(("\n" if number else "") + prompt.text + "\n")
    return 0


def _row(prompt: Prompt) -> dict[str, object]:
    stimulus = prompt.stimulus
    return {
        "level": stimulus.level,
        "sentence": stimulus.sentence,
        "calculation": str(stimulus.calculation),
        "operation": stimulus.calculation.operation,
        "terms": len(stimulus.calculation.terms),
        "table": stimulus.table.symbols,
        "result": stimulus.result,
        "result_symbols": stimulus.result_symbols,
        "prompt": prompt.messages[-1].content,
        "condition": stimulus.condition,
        "origin": stimulus.origin,
        "wording": prompt.wording,
        "lures": stimulus.lures,
        "messages": [message._asdict() for message in prompt.messages],
    }
