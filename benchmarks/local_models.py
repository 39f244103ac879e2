"""The transformers back end beside a plain batched `generate` loop, on the same prompts, budget and batch size.

Usage: python benchmarks/local_models.py MODEL ASDIV_XML [PROMPTS [MAX_TOKENS]]

It runs on one thread and counts CPU time, so that other load on the machine matters little. Loading is left out.
"""

import sys
import time

import torch
from quus.runners.run.models.asking import Decoding, Request
from quus.runners.run.models.local import LocalModel
from quus.runners.run.suites import BUILT_IN, load_suite

BATCH_SIZE = 32


def samples(source, count):
    for name in BUILT_IN:
        if name == "abstraction":
            planned = load_suite(name).plan(source=source)
            yield name, planned[:count]
            yield "abstraction, five-shot only", [record for record in planned if record["shots"]][:count]
        else:
            planned = load_suite(name).plan(parts=["own"] if name == "transfer" else [])
            yield name, [record for record in planned if isinstance(record, dict)][:count]


def plain_loop(model, requests):
    """It too is given its prompts sorted by length."""
    ordered = sorted(requests, key=lambda request: len(model.encode(request)))
    texts = {}
    for start in range(0, len(ordered), BATCH_SIZE):
        batch = ordered[start : start + BATCH_SIZE]
        tokens = {"input_ids": [list(model.encode(request)) for request in batch]}
        inputs = model.tokenizer.pad(tokens, padding_side="left", return_tensors="pt")
        output = model.network.generate(**inputs, do_sample=False, max_new_tokens=batch[0].max_tokens)
        written = model.tokenizer.batch_decode(output[:, inputs.input_ids.shape[1] :], skip_special_tokens=True)
        texts.update(zip((request.id for request in batch), written, strict=True))
    return texts


def back_end(model, requests):
    return {request.id: reply.text for request, reply in model.complete(requests)}


def main(name, source, count="32", max_tokens="128"):
    torch.set_num_threads(1)
    model = LocalModel(name, Decoding(), device="cpu", batch_size=BATCH_SIZE)
    back_end(model, [Request("warm-up", "Hello", 4)])
    print("| prompts | `generate` | quus | ratio | same text |\n|---|--:|--:|--:|--:|")
    for label, records in samples(source, int(count)):
        requests = [Request(record["id"], record["question"], int(max_tokens)) for record in records]
        seconds, texts = [], []
        for loop in (plain_loop, back_end):
            start = time.process_time()
            texts.append(loop(model, requests))
            seconds.append(time.process_time() - start)
        same = sum(texts[0][id] == text for id, text in texts[1].items())
        ratio = seconds[0] / seconds[1]
        print(
            f"| {label} | {seconds[0]:.0f} s | {seconds[1]:.0f} s | {ratio:.1f} | {same}/{len(records)} |", flush=True
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
