import argparse
import json
import shlex
import shutil
import sys

import pytest

from daywork.cli import main
from daywork.cli.train import configure, read_settings
from support.processes import ROOT

SMALL = shlex.split(
    "--task task_easy --groups 2 --rollouts 4 --micro-batch 8 --eval-episodes 4 --lora-rank 2 "
    "--reply-tokens 32 --episode-tokens 64 --learning-rate 1e-3 --save-every 1"
)
WARM = ["--warm-episodes", "2", "--warm-batch", "1", "--warm-learning-rate", "1e-4"]


def train(model, folder, *flags):
    return main(["train", "--model", model, "--out", str(folder), *SMALL, *flags])


def results(folder):
    return json.loads((folder / "results.json").read_text())


def weights(folder):
    return (folder / "adapter" / "adapter_model.safetensors").read_bytes()


@pytest.fixture(scope="module")
def trained(tiny_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    assert train(tiny_model, folder, *WARM, "--steps", "3") == 0
    return folder


@pytest.mark.train
def test_the_recipe_trains_and_evaluates_each_stage_on_held_out_seeds(trained):
    found = results(trained)
    assert [stage["name"] for stage in found["stages"]] == ["base", "warm-start", "grpo-3"]
    assert all(step["grad_norm"] > 0 for step in found["steps"])
    assert weights(trained) != weights(trained / "warm-start")
    assert (trained / "curve.png").read_bytes().startswith(b"\x89PNG")
    _, start, end = found["stages"]
    assert end["gain"]["mean"] == pytest.approx(end["score"]["mean"] - start["score"]["mean"])
    run = trained / "eval" / "test-t0" / "grpo-3"
    records = [json.loads(line) for line in (run / "episodes.jsonl").read_text().splitlines()]
    assert [(each["split"], each["seed"]) for each in records] == [("test", n) for n in range(4)]
    assert all(each["actions"] for each in records)
    assert main(["replay", str(run)]) == 0


@pytest.mark.train
def test_a_run_cut_short_in_a_checkpoint_ends_with_the_same_weights(trained, tiny_model, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "cut")
    shutil.rmtree(folder / "adapter")
    (folder / "grpo" / "checkpoint-3" / "trainer_state.json").write_text('{"global_st')
    (folder / "grpo" / "checkpoint-3" / "adapter_model.safetensors").write_text("")
    assert train(tiny_model, folder, *WARM, "--steps", "3") == 0
    assert weights(folder) == weights(trained)


@pytest.mark.train
def test_a_finished_run_takes_more_steps_but_no_other_settings(
    trained, tiny_model, tmp_path, capsys
):
    folder = shutil.copytree(trained, tmp_path / "more")
    assert train(tiny_model, folder, *WARM, "--steps", "4", "--temperature", "0.5") == 2
    assert "temperature was 1.0" in capsys.readouterr().err
    assert train(tiny_model, folder, *WARM, "--steps", "2") == 2
    assert train(tiny_model, folder, *WARM, "--steps", "4", "--micro-batch", "2") == 0
    said = capsys.readouterr().err
    assert "GRPO 4/4" in said and "GRPO 3/" not in said and "Warm start" not in said
    assert results(folder)["steps"][:3] == results(trained)["steps"]
    assert results(folder)["steps"][3]["grad_norm"] > 0


@pytest.mark.train
def test_it_stops_when_no_group_has_any_spread(tiny_model, tmp_path, capsys):
    flags = ["--reply-tokens", "1", "--steps", "50", "--patience", "2"]
    assert train(tiny_model, tmp_path, *flags) == 2
    said = capsys.readouterr().err
    assert "no group had any reward spread in the last 2 steps" in said
    assert "--warm-episodes" in said and "GRPO 3/" not in said


@pytest.mark.train
def test_it_warm_starts_on_a_file_and_trains_through_a_server(tiny_model, url, tmp_path):
    run, folder = tmp_path / "run", tmp_path / "out"
    flags = ["--env", "task_manager", "--split", "train", "--episodes", "1", "--out", str(run)]
    assert main(["eval", "--agent", "oracle", *flags]) == main(["export", str(run)]) == 0
    flags = ["--warm-data", str(run / "chats.jsonl"), "--warm-batch", "2", "--micro-batch", "2"]
    assert train(tiny_model, folder, *flags, "--steps", "1", "--url", url) == 0
    assert results(folder)["steps"][0]["grad_norm"] > 0


@pytest.mark.train
def test_a_folder_with_other_files_is_left_alone(tiny_model, tmp_path, capsys):
    (tmp_path / "adapter").mkdir()
    assert train(tiny_model, tmp_path) == 2
    assert "not empty" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--rollouts", "1"], "rollouts"),
        (["--learning-rate", "nan"], "learning_rate"),
        (["--eval-split", "train"], "eval_split"),
        (["--level", "11"], "1 to 10, or auto"),
        (["--level", "auto"], "no levels"),
        (["--eval-level", "2"], "no levels"),
        (["--micro-batch", "3"], "must divide"),
        (["--task", "chess"], "unknown value"),
        (["--config", '{"colour": 1}'], "config.colour"),
        (["--warm-episodes", "1", "--warm-data", "chats.jsonl"], "not both"),
    ],
)
def test_bad_settings_are_refused_before_a_model_is_loaded(tmp_path, capsys, flags, said):
    assert train("./none", tmp_path / "out", *flags) == 2
    assert said in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('{"messages": [{"role": "assistant", "content": "Hi"}], "split": "test"}', "held-out"),
        ('{"messages": "Hi"}', "line 1"),
        ('{"format": 1}', "line 1"),
        ("[", "line 1"),
        ("", "no chats"),
    ],
)
def test_warm_start_data_must_be_chats_from_the_train_split(tmp_path, capsys, line, said):
    (tmp_path / "chats.jsonl").write_text(line)
    assert train("./none", tmp_path / "out", "--warm-data", str(tmp_path / "chats.jsonl")) == 2
    assert said in capsys.readouterr().err


def test_without_the_extra_it_says_what_to_install(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert train("./none", tmp_path) == 2
    assert "`train` extra" in capsys.readouterr().err


def test_the_notebook_s_command_is_one_that_train_accepts():
    cells = json.loads((ROOT / "examples" / "train_on_colab.ipynb").read_text())["cells"]
    (source,) = [text for cell in cells if "!daywork train" in (text := "".join(cell["source"]))]
    assignments, command = source.split("!daywork train")
    names = {"OUT": "out"}
    exec(assignments, names)
    parser = argparse.ArgumentParser()
    configure(parser)
    flags = shlex.split(command.replace("\\\n", "").format(**names))
    settings = read_settings(parser.parse_args(flags))
    assert settings.load_in_4bit
    assert list(settings.plan("train", 1).tasks) == ["task_manager/plan"]
