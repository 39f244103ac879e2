"""The sums, the backbones and the five interfaces, apart from the command."""

from collections import Counter

import pytest
import torch
import transformers
from quus.runners.errors import UsageError
from quus.runners.training import settings as defaults
from quus.runners.training.abacus import places_in_numbers
from quus.runners.training.folder import Folder
from quus.runners.training.interface import Written, greedy
from quus.runners.training.muon import Muon
from quus.runners.training.networks import build
from quus.runners.training.optimising import optimisers_of, take_step
from quus.runners.training.spelling import trace_symbols
from quus.runners.training.sums import Sum, held_out_sums, probing_sums, problem_of, training_sums
from tiny_models import save_model

INTERFACES = ("plain", "col", "aux", "abacus", "trace")
SUMS = [Sum("372", "158"), Sum("9995", "17"), Sum("0", "99999")]


def settings_of(interface, **given):
    unset = dict.fromkeys(defaults.Settings.model_fields)
    return defaults.chosen_settings(
        unset | {"interface": interface, "digits": 3, "backbone": "small", "seed": 0} | given
    )


def network_of(interface, **given):
    torch.manual_seed(0)
    return build(settings_of(interface, **given), Folder("no such folder")).eval()


def test_no_test_sum_is_trained_on_in_either_order():
    trained = {
        frozenset(each) for seed in (0, 1) for step in range(60) for each in training_sums(2, 500, seed=seed, step=step)
    }
    tested = {frozenset(each) for length in (1, 2) for each in held_out_sums(length, 500, seed=0)}
    probed = set(map(frozenset, probing_sums(2, 1000, seed=0)))
    # Of the 5,050 such pairs, nearly all are drawn, so only the split can keep the two sides apart.
    assert len(trained) > 4400
    assert len(tested) > 300
    assert not trained & (tested | probed)


def test_training_has_every_pair_of_lengths_and_none_longer():
    lengths = Counter((len(a), len(b)) for a, b in training_sums(3, 1800, seed=0, step=0))
    assert set(lengths) == {(a, b) for a in (1, 2, 3) for b in (1, 2, 3)}
    assert min(lengths.values()) > 150
    assert training_sums(3, 8, seed=0, step=0) not in (
        training_sums(3, 8, seed=0, step=1),
        training_sums(3, 8, seed=1, step=0),
    )


def test_half_of_the_test_sums_have_a_shorter_operand():
    sums = held_out_sums(7, 200, seed=0)
    assert len(set(sums)) == 200
    assert {each.length for each in sums} == {7}
    assert sum(len(a) == len(b) for a, b in sums) == 100
    assert {len(a) for a, _ in sums} == {len(b) for _, b in sums} == set(range(1, 8))


@pytest.mark.parametrize("pair", [*SUMS, Sum("0", "0"), Sum("500", "500")])
def test_the_trace_that_is_taught_is_verified_and_fits_its_budget(pair):
    symbols = trace_symbols(pair)
    assert problem_of(pair, "rule").audit("".join(symbols)).verdict == "verified"
    assert len(symbols) < network_of("trace").budget(pair)


@pytest.mark.parametrize(
    ("interface", "prompt", "target"), [("plain", "372 + 158 = ", "530"), ("abacus", "273 + 851 = ", "035")]
)
def test_what_a_model_reads_and_is_taught(interface, prompt, target):
    network = network_of(interface)
    assert network.backbone.text(network.prompt(SUMS[0])) == f"<start>{prompt}"
    assert network.target(SUMS[0]) == target
    assert network.read(network.backbone.tokens(target)) == "530"


def test_places_start_again_in_each_number():
    is_digit = torch.tensor([[character.isdigit() for character in "^273+85=1"]])
    assert places_in_numbers(is_digit).tolist() == [[0, 1, 2, 3, 0, 1, 2, 0, 1]]


def test_abacus_shifts_a_whole_batch_by_one_offset_and_only_in_training():
    network, sums = network_of("abacus", places=8), [Sum("12", "3"), Sum("4", "56")]
    tokens = torch.tensor([network.prompt(each) for each in sums])
    with torch.no_grad():
        network.backbone.embedding.weight.zero_()
        network.places.weight.copy_(torch.arange(1, 9)[:, None])

    def shifted(offset):
        rows = [[None, 1, 2, None, 1, 0], [None, 1, None, 1, 2, 0]]
        return str([[0 if place is None else 1 + (place + offset) % 8 for place in row] for row in rows])

    def seen():
        return {str(network.embed(tokens, sums)[:, :, 0].int().tolist()) for _ in range(100)}

    assert seen() == {shifted(0)}
    network.train()
    assert seen() == set(map(shifted, range(8)))


def test_aux_adds_a_value_to_the_operands_and_not_to_the_answer():
    network = network_of("aux")
    tokens = torch.tensor([network.prompt(SUMS[0]) + network.backbone.tokens("530")])
    added = (network.embed(tokens, SUMS[:1]) - network.backbone.embedding(tokens))[0]
    assert "".join("x" if row.any() else "." for row in added) == ".xxx.xxx...."
    assert torch.allclose(added[1], added[3], atol=1e-6)
    assert not torch.allclose(added[1], added[5], atol=1e-3)


@pytest.mark.parametrize("interface", INTERFACES)
def test_the_loss_reaches_every_weight(interface):
    network = network_of(interface).train()
    network.loss(SUMS).backward()
    unreached = [name for name, each in network.named_parameters() if each.grad is None or not each.grad.any()]
    assert unreached == (["backbone.head.weight"] if interface == "col" else [])


@pytest.mark.parametrize("interface", INTERFACES)
def test_a_sum_s_state_does_not_depend_on_its_batch(interface):
    network = network_of(interface)
    alone = torch.cat([network.context([each]) for each in SUMS])
    assert torch.allclose(network.context(SUMS), alone, atol=1e-5)


@pytest.mark.parametrize(
    ("interface", "kind"),
    [
        *((each, "small") for each in INTERFACES),
        ("abacus", "llama"),
        ("col", "llama"),
        ("aux", "gpt2"),
        ("trace", "lfm2"),
    ],
)
def test_decoding_sees_what_training_sees(tmp_path, interface, kind):
    """Led through the right answer one token at a time, a network has the loss that training computes at once."""
    network = network_of(interface, backbone=kind if kind == "small" else save_model(tmp_path, kind))
    pair, losses = SUMS[1], []
    is_columns = interface == "col"
    wanted = (
        [2, 1, 0, 0, 1, 10] if is_columns else [*network.backbone.tokens(network.target(pair)), network.backbone.end]
    )

    def lead(logits, position):
        losses.append(-logits.log_softmax(-1)[0, wanted[position]])
        return torch.tensor([wanted[position]])

    text = "".join(trace_symbols(pair)) if interface == "trace" else "10012"
    assert network.write([pair], 200, lead) == [Written(text, len(wanted) - 1, True)]
    residues = 0 if is_columns else network.context_loss(network.context([pair]), [pair])
    assert torch.allclose(torch.stack(losses).mean() + residues, network.loss([pair]), atol=1e-4)


@pytest.mark.parametrize("kind", ["llama", "gpt2"])
def test_plain_has_the_loss_of_the_transformers_model_itself(tmp_path, kind):
    network = network_of("plain", backbone=save_model(tmp_path, kind))
    tokens = transformers.AutoTokenizer.from_pretrained(tmp_path)("372 + 158 = 530<end>", return_tensors="pt").input_ids
    labels = tokens.masked_fill(torch.arange(16) < 12, -100)
    own = transformers.AutoModelForCausalLM.from_pretrained(tmp_path)(tokens, labels=labels).loss
    assert torch.allclose(network.loss(SUMS[:1]), own, atol=1e-5)


def test_a_model_that_sees_later_tokens_is_refused(tmp_path):
    save_model(tmp_path)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    transformers.BertLMHeadModel(transformers.BertConfig(vocab_size=97, **sizes)).save_pretrained(tmp_path)
    with pytest.raises(UsageError, match="depends on later tokens"):
        network_of("plain", backbone=str(tmp_path))


@pytest.mark.parametrize("interface", ["plain", "col"])
def test_a_response_that_does_not_end_is_cut_off(interface):
    sevens = network_of(interface).write(SUMS[:1], 6, lambda logits, position: torch.full_like(greedy(logits, 0), 7))
    assert sevens == [Written("777777", 6, False)]


@pytest.mark.parametrize("interface", INTERFACES)
def test_a_few_steps_lower_the_loss_on_unseen_sums(interface):
    options = {"layers": 1, "width": 32, "steps": 25, "batch_size": 8}
    network, settings, sums = (
        network_of(interface, **options),
        settings_of(interface, **options),
        held_out_sums(3, 30, seed=0),
    )
    before, optimisers = network.loss(sums), optimisers_of(network, settings)
    for step in range(settings.steps):
        take_step(network.train(), optimisers, settings, step)
    assert network.eval().loss(sums) < 0.95 * before


@pytest.mark.parametrize("shape", [(16, 48), (48, 16)])
def test_muon_agrees_with_torch_s_own(shape):
    torch.manual_seed(0)
    start = torch.randn(shape)
    ours, theirs = (torch.nn.Parameter(start.clone()) for _ in range(2))
    optimisers = Muon([ours], 0.1, 0.1), torch.optim.Muon([theirs], 0.1, 0.1, adjust_lr_fn="match_rms_adamw")
    for _ in range(3):
        ours.grad = theirs.grad = torch.randn(shape)
        for optimiser in optimisers:
            optimiser.step()
    assert (ours - theirs).norm() < 0.03 * (theirs - start).norm()
