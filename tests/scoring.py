"""A scripted llama.cpp or vLLM server that gives probabilities, with a toy vocabulary."""

import math
import re

from tests.server import solver, whole

GLYPHS = "1234567890+="


def tokenize(text):
    """A character a token, but for ‘=, which a vocabulary may join."""
    return [0 if piece == "‘=" else ord(piece) for piece in re.findall("‘=|.", text, re.DOTALL)]


def spelled(tokens):
    return "".join(chr(token) if token else "‘=" for token in tokens)


class Reader:
    """Reads each word with the probability `sure`, but for those in `misreads`.

    Half its probability goes to other tokens, and `listed` says how many tokens it lists.
    """

    def __init__(self, kind="llamacpp", sure=0.9, misreads=None, listed=20):
        self.kind, self.sure, self.misreads, self.listed = kind, sure, misreads or {}, listed

    def __call__(self, request):
        body, llama = request.body, self.kind == "llamacpp"
        rendered = "".join(message["content"] for message in body.get("messages", ())) + "\n>"
        if request.path == "/v1/chat/completions":
            return solver(request)
        if request.path == "/apply-template" and llama:
            return whole({"prompt": rendered})
        if request.path == "/tokenize":
            text = body["content"] if llama else body.get("prompt", rendered)
            return whole({"tokens": tokenize(text)})
        if request.path == "/completion" and llama:
            [[token, _]] = body["logit_bias"]
            own, top = self.odds(body["prompt"], token)
            top = [{"id": each, "logprob": value} for each, value in top.items()]
            return whole(
                {"completion_probabilities": [{"id": token, "logprob": own, "top_logprobs": top}]}
            )
        if request.path == "/v1/completions" and not llama:
            *before, token = body["prompt"]
            own, top = self.odds(before, token)
            last = {str(each): {"logprob": v} for each, v in (top | {token: own}).items()}
            return whole({"choices": [{"prompt_logprobs": [None, last]}]})
        return whole({"error": "not found"}, 404)

    def odds(self, tokens, token):
        text, p = spelled(tokens), {}
        if asked := re.search("“([^“]*)” stands for (‘?)\\Z", text):
            true = re.search(f"(.) is represented by “{re.escape(asked[1])}”", text)[1]
            read = self.misreads.get(asked[1], true)
            of = {g: self.sure if g == read else (1 - self.sure) / 11 for g in GLYPHS}
            p = {0: of["="] / 2, ord("‘"): 1 - of["="]}
            if asked[2]:
                p = {ord(g): of[g] / (1 - of["="]) / 2 for g in GLYPHS[:-1]}
        top = sorted(p, key=p.get, reverse=True)[: self.listed]
        # In an answer, a digit has one chance in ten, and any other token one in two.
        own = p.get(token, 0.1 if chr(token).isdigit() else 0.5)
        return math.log(own), {each: math.log(p[each]) for each in top}
