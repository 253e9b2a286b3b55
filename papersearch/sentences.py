"""Cuts English or Chinese prose into sentences."""

import re

_SENTENCE_END = re.compile(
    r"(?<!\bal\.)(?<!\b[ei]\.[ge]\.)(?<!\bvs\.)(?<!\b[A-Z]\.)(?:(?<=[.?!])|(?<=[.?!][”\")]))"
    r"\s+(?=[A-Z“\"(])|(?<=[。？！；])|(?<=[\u4e00-\u9fff][.;])"
)


def split_sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]
