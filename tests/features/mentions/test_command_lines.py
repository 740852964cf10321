"""Flags and subcommands: one program, written in each framework."""

import pytest

from harness import TOML

ON = {TOML: "[mentions]\n"}
PYPROJECT = {
    "pyproject.toml": '[project]\nname = "kiln"\n[project.scripts]\nkiln = "kiln.cli:main"\n'
}
PACKAGE = {"package.json": '{"name": "kiln", "bin": "cli.js"}'}
CARGO = {"Cargo.toml": '[package]\nname = "kiln"\n'}
GO_MOD = {"go.mod": "module forge.example/mill/kiln\n", "main.go": "package main\n"}

# Each has `kiln --verbose`, `kiln fire POT --soak-time` and `kiln glaze mix --thin`.
PROGRAMS = {
    "argparse": PYPROJECT
    | {
        "kiln/cli.py": """import argparse

def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("-v", "--verbose")
    commands = parser.add_subparsers()
    p = commands.add_parser("fire")
    p.add_argument("pot")
    p.add_mutually_exclusive_group().add_argument("--soak-time", default=30)
    p = commands.add_parser("glaze")
    p.add_subparsers().add_parser("mix").add_argument("--thin")
"""
    },
    "click": PYPROJECT
    | {
        "kiln/cli.py": """import click
from .glazes import glaze

@click.group()
@click.option("--verbose/--quiet")
def main(verbose): ...

@main.command()
@click.argument("pot")
@click.option("-s", "--soak-time", default=30)
def fire(pot, **options): ...

main.add_command(glaze)
""",
        "kiln/glazes.py": """import click

@click.group
def glaze(): ...

@glaze.command(name="mix")
@click.option("--thin")
def stir(thin): ...
""",
    },
    "typer": PYPROJECT
    | {
        "kiln/cli.py": """import typer
from kiln.glazes import app as glazes

app = typer.Typer()
app.add_typer(glazes, name="glaze")

@app.callback()
def main(verbose: bool = False): ...

@app.command()
def fire(pot: str, soak_time: Annotated[int, typer.Option(help="Minutes")] = 30): ...
""",
        "kiln/glazes.py": """import typer

app = typer.Typer()

@app.command()
def mix(runny: bool = typer.Option(False, "--thin", "-t")): ...
""",
    },
    "clap derive": CARGO
    | {
        "src/main.rs": """use clap::{Parser, Subcommand};

#[derive(Parser)]
struct Cli {
    #[arg(short, long, global = true)]
    verbose: bool,
    #[command(subcommand)]
    command: Option<Commands>,
}

#[derive(Subcommand)]
enum Commands {
    /// Start a firing.
    Fire {
        pot: String,
        #[arg(long, default_value_t = 30)]
        soak_time: u32,
    },
    #[command(subcommand, after_help = r#"Say "skip", or name = "x"."#)]
    Glaze(glazes::Commands),
}
""",
        "src/glazes.rs": """#[derive(clap::Subcommand)]
pub enum Commands {
    Mix(Box<Mixing>),
}

#[derive(clap::Args)]
pub struct Mixing {
    #[arg(long = "thin")]
    runny: bool,
}
""",
    },
    "clap builder": CARGO
    | {
        "src/main.rs": """use clap::{arg, Arg, Command};

fn glazes() -> Command {
    Command::new("glaze").subcommand(Command::new("mix").arg(arg!(-t --thin "Runny")))
}

fn cli() -> Command {
    Command::new("kiln")
        .arg(Arg::new("v").long("verbose"))
        .subcommand(
            Command::new("fire")
                .arg(Arg::new("pot"))
                .arg(Arg::new("soak").long("soak-time").default_value("30")),
        )
        .subcommand(glazes())
}
"""
    },
    "cobra": GO_MOD
    | {
        "cmd/root.go": """package cmd

import "github.com/spf13/cobra"

var rootCmd = &cobra.Command{Use: "kiln"}
var fireCmd = &cobra.Command{Use: "fire <pot>"}

func init() {
	rootCmd.PersistentFlags().BoolP("verbose", "v", false, "Say more")
	fireCmd.Flags().IntVar(&soak, "soak-time", 30, "Minutes")
	rootCmd.AddCommand(fireCmd, glazes.NewCommand())
}
""",
        "glazes/command.go": """package glazes

import "github.com/spf13/cobra"

func NewCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "glaze [command]"}
	stir := &cobra.Command{Use: "mix"}
	flags := stir.Flags()
	flags.Bool("thin", false, "Runny")
	cmd.AddCommand(stir)
	return cmd
}
""",
    },
    "urfave/cli": GO_MOD
    | {
        "app.go": """package main

import "github.com/urfave/cli/v2"

var app = &cli.App{
	Name:  "kiln",
	Flags: []cli.Flag{&cli.BoolFlag{Name: "verbose"}},
	Commands: []*cli.Command{
		{
			Name:      "fire",
			ArgsUsage: "POT",
			Flags:     []cli.Flag{&cli.IntFlag{Name: "soak-time", Value: 30}},
		},
		glazes(),
	},
}

func glazes() *cli.Command {
	return &cli.Command{Name: "glaze", Subcommands: []*cli.Command{
		{Name: "mix", Flags: []cli.Flag{&cli.BoolFlag{Name: "thin"}}},
	}}
}
"""
    },
    "commander": PACKAGE
    | {
        "cli.ts": """import { Command } from "commander";
import { glazes } from "./glazes.js";

const program = new Command().option("-v, --verbose");
program
  .command("fire <pot>")
  .description("Start a firing")
  .option("-s, --soak-time <minutes>", "Minutes", 30);
program.addCommand(glazes);
""",
        "glazes.ts": """import { Command } from "commander";

export const glazes = new Command("glaze");
glazes.command("mix").option("--thin");
""",
    },
    "yargs": PACKAGE
    | {
        "cli.js": """import yargs from "yargs";

yargs()
  .option("verbose", { type: "boolean" })
  .command("fire <pot>", "Start a firing", (y) => y.option("soak-time", { default: 30 }))
  .command("glaze", "Glazes", (y) => y.command("mix", "Stir", { thin: { type: "boolean" } }))
  .parse();
"""
    },
}
# yargs gives a builder its command as a parameter, so its flags count under every command.
PLACED = [name for name in PROGRAMS if name != "yargs"]
GUIDE = """# Use

`--soak-time` is 30 minutes unless you set it.

```sh
kiln --verbose fire teapot \\
  --soak-time 45
npx kiln glaze mix --thin | sort --reverse
```
"""


def start(repo, framework, guide=GUIDE):
    return repo.commit(ON | PROGRAMS[framework] | {"README.md": guide})


def rewrite(repo, framework, *pairs):
    for path, text in PROGRAMS[framework].items():
        for old, new in pairs:
            text = text.replace(old, new)
        repo.write({path: text})
    return repo


@pytest.mark.parametrize("framework", PROGRAMS)
class TestEachFramework:
    def test_true_docs_get_no_finding(self, repo, framework):
        repo.commit(ON | PROGRAMS[framework]).write({"README.md": GUIDE}).check().is_clean()
        repo.commit().audit().is_clean()

    def test_a_renamed_flag_is_one_finding_and_is_repaired(self, repo, framework):
        start(repo, framework)
        rewrite(repo, framework, ("soak-time", "hold-time"), ("soak_time", "hold_time"))
        finding = repo.check().passes().warns("stale-flag README.md:3").only
        assert [each["line"] for each in finding["related"]] == [7]
        repo.ok("fix", "--apply")
        assert repo.read("README.md") == GUIDE.replace("--soak-time", "--hold-time")

    def test_a_renamed_subcommand_does_not_report_its_flags(self, repo, framework):
        rewrite(start(repo, framework), framework, ("mix", "blend"), ("Mix(", "Blend("))
        repo.check().passes().warns("stale-subcommand README.md:8")
        repo.ok("fix", "--apply")
        assert repo.read("README.md") == GUIDE.replace("mix", "blend")

    def test_invented_names_get_the_nearest(self, repo, framework):
        start(repo, framework).append(
            "README.md", "\nRun `kiln fire --soak-tme 5`, `kiln glase`.\n"
        )
        hints = [each["hint"] for each in repo.check().warns(*["unknown-name"] * 2).all]
        assert hints == ["did you mean `--soak-time`?", "did you mean `glaze`?"]

    def test_a_new_default_is_no_finding_but_affects_the_doc(self, repo, framework):
        rewrite(start(repo, framework), framework, ("30", "10")).check().is_clean()
        assert "`--soak-time` is edited" in repo.ok("affected").out

    def test_source_that_does_not_parse_is_unverified(self, repo, framework):
        start(repo, framework)
        rewrite(repo, framework, ("soak-time", 'x", (('), ("soak_time", "x (("))
        report = repo.check().passes().warns()
        assert report.listed("info") == ["unverified-ref README.md:3"]
        assert "--soak-time" not in repo.ok("fix").out


@pytest.mark.parametrize("framework", PLACED)
@pytest.mark.parametrize("line", ["kiln glaze mix --soak-time 5", "kiln glaze stir"])
def test_a_name_of_another_command_is_unknown(repo, framework, line):
    start(repo, framework).append("README.md", f"\nRun `{line}`.\n")
    repo.check().warns("unknown-name README.md:11")


@pytest.fixture
def kiln(repo):
    return start(repo, "argparse")


@pytest.mark.parametrize(
    "text",
    [
        "`kiln fire tall-teapot`",
        "`kiln --verbose yes fire`",
        "`kiln fire --help`, `kiln help`",
        "`kiln fire --no-soak-time`",
        "`kiln fire -- --turbo`",
        "`kiln fire pot | tee --append log`",
        '`kiln fire "a --turbo b"`',
        "`kiln fire pot # not --turbo`",
        "`oven fire --turbo`",
        "`kiln my-command`, `kiln fire --FLAG`",
        "Do not add `kiln drain`.",
        "`kiln drain` would empty it.",
        "`kiln drain` is planned.",
        "Looking for `kiln drain`?",
        "Add a `kiln drain` command.",
        "## Roadmap\n\nRun `kiln drain`.",
        "## Refactor plan\n\nRun `kiln drain`.",
        "Don't do this:\n\n```sh\nkiln drain\n```",
        "```console\n$ kiln fire pot\nkiln warming up\n```",
        "```\nkiln      program\n```",
        "```\nkiln fires the pots\n```",
        "`kiln fire --soak`",
        "```\nkiln glaze - mix glazes\n```",
        '```python\n@plugin.command("drain")\ndef go(): ...\n```\n\nNow run `kiln drain`.',
    ],
)
def test_what_is_no_claim(kiln, text):
    kiln.append("README.md", f"\n{text}\n").check().is_clean()


@pytest.mark.parametrize(
    "text",
    [
        "Do not fire by hand; run `kiln drain` instead.",
        "Create a pot, then drain it:\n\n```sh\n# Quick, with no soak\nkiln drain\n```",
        "```sh\nfor pot in $(kiln drain); do echo; done\n```",
        "```yaml\n- run: uv run --with x kiln drain\n```",
        "Some pots, e.g. jugs, hold water; run `kiln drain`.",
        "Run `python -m kiln drain`.",
        "Run `./bin/kiln drain`.",
        "Run `kiln drain <pot>`.",
    ],
)
def test_what_is_a_claim(kiln, text):
    kiln.append("README.md", f"\n{text}\n").check().warns("unknown-name")


@pytest.mark.parametrize("path", ["design/drain.md", "docs/phase-2.md"])
def test_a_plan_may_name_anything(kiln, path):
    kiln.write({path: "Run `kiln drain`.\n"}).check().is_clean()


def test_a_program_that_is_not_understood_is_not_judged(kiln):
    kiln.commit({"more.md": "".join(f"`kiln step{n}`\n" for n in "abcde")})
    kiln.audit().is_clean()
    kiln.append("README.md", "\nRun `kiln drain`.\n").check().is_clean()


def test_a_first_page_of_mostly_unknown_names_is_not_judged(repo):
    page = "`kiln fire --wet --dry --hot --soak-time`\n"
    repo.commit(ON | PROGRAMS["argparse"]).write({"README.md": page}).check().is_clean()


def test_a_flag_that_the_code_spells_may_be_defined_there(kiln):
    kiln.commit({"kiln/extra.py": 'LATE = ["--turbo"]\n'})
    kiln.append("README.md", "\nRun `kiln fire --turbo`.\n").check().is_clean()


def test_a_flag_that_moves_into_a_table_is_not_gone(kiln):
    kiln.edit("kiln/cli.py", '"--soak-time"', "SOAK[0]")
    kiln.write({"kiln/names.py": 'SOAK = ["--soak-time"]\n'}).check().is_clean()


def test_a_flag_that_moves_to_another_command_is_stale_only_after_the_old(kiln):
    kiln.edit("kiln/cli.py", "p.add_mutually_exclusive_group()", 'commands.add_parser("cool")')
    assert not kiln.check().warns("stale-flag README.md:7").only["related"]


def test_a_flag_that_is_replaced_is_not_rewritten(kiln):
    kiln.edit("kiln/cli.py", '"--soak-time", default=30', '"--vent", action="store_true"')
    assert "left: README.md:3" in kiln.ok("fix", "--apply").err
    assert kiln.read("README.md") == GUIDE


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "Give git `--soak-time`:\n\n```sh\ngit gc --soak-time\n```\n"),
        ("a.md", "Try rsync's `--soak-time`.\n"),
        ("a.md", "Run `npm publish` with `--soak-time`.\n"),
        ("a.md", "Before:\n\n```sh\nkiln fire pot --soak-time 5\n```\n"),
        ("a.md", '```json\n{"command": "oven", "args": ["--soak-time"]}\n```\n'),
    ],
)
def test_a_lost_flag_that_is_not_meant(repo, path, text):
    start(repo, "argparse", "# Use\n").commit({path: text})
    repo.edit("kiln/cli.py", "--soak-time", "--hold-time").check().is_clean()


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("fire.sh", 'case "$1" in\n  -w|--wet-run) WET=1 ;;\nesac\n'),
        ("scripts/fire.js", 'const wet = process.argv.includes("--wet-run");\n'),
        ("scripts/fire.py", 'if sys.argv[1] == "--wet-run":\n    pass\n'),
    ],
)
def test_a_script_that_parses_by_hand(repo, path, code):
    repo.commit(ON | {path: code, "a.md": f"Run `./{path} --wet-run`.\n", "b.md": "`--wet-run`\n"})
    finding = repo.edit(path, "--wet-run", "--damp").check().warns("stale-flag a.md").only
    assert not finding["related"]


def test_a_flag_that_is_only_passed_on_is_no_definition(repo):
    repo.commit(ON | {"a.py": 'run(["git", "--no-pager"])\n', "a.md": "`--no-pager`\n"})
    repo.write({"a.py": 'run(["git"])\n'}).check().is_clean()


def test_the_audit_names_the_commit_that_removed_a_flag(kiln):
    kiln.edit("kiln/cli.py", '.add_argument("--thin")', "").commit()
    commit = kiln.git("rev-parse", "--short=8", "HEAD")
    assert f"removed in {commit}" in kiln.audit().warns("unknown-name README.md:8").only["message"]


def test_an_uncommitted_fault_is_one_finding_in_an_audit(kiln):
    kiln.edit("kiln/cli.py", '.add_argument("--thin")', "").append("README.md", "\n`kiln drain`\n")
    kiln.audit().warns("stale-flag", "unknown-name")


def test_a_waiver(kiln):
    kiln.commit({"a.md": "Run `kiln drain`. <!-- mnemo: ignore unknown-name -->\n"})
    kiln.audit().is_clean()


def test_query_lists_a_flag(kiln):
    assert "README.md:7" in kiln.ok("query", "--", "--soak-time").out


def test_help_text_tells_a_new_variant_from_a_renamed_one(repo):
    start(repo, "clap derive").edit(
        "src/main.rs", "Start a firing.\n    Fire", "Break it.\n    Smash"
    )
    assert "left: README.md:6" in repo.ok("fix", "--apply").err


def test_a_flag_s_opposite_follows_it(repo):
    start(repo, "click", "`kiln --verbose`, `kiln --no-verbose`\n")
    repo.edit("kiln/cli.py", "--quiet", "--no-verbose").commit().edit(
        "kiln/cli.py", "verbose", "loud"
    )
    repo.ok("fix", "--apply")
    assert repo.read("README.md") == "`kiln --loud`, `kiln --no-loud`\n"


def test_a_subcommand_that_moves_under_another(repo):
    start(repo, "cobra").edit(
        "cmd/root.go",
        "rootCmd.AddCommand(fireCmd, ",
        "rootCmd.AddCommand(fireCmd)\n\tfireCmd.AddCommand(",
    )
    repo.check().warns("stale-subcommand README.md:8")


def test_one_of_two_like_lines_goes(repo):
    line = '    p.add_argument("--wet")\n'
    start(repo, "argparse", "`kiln glaze --wet`\n")
    repo.edit("kiln/cli.py", '    p.add_argument("pot")\n', line).append(
        "kiln/cli.py", line
    ).commit()
    repo.write({"kiln/cli.py": repo.read("kiln/cli.py").removesuffix(line)})
    repo.check().warns("stale-flag README.md:1")


def test_a_module_of_yargs(repo):
    module = 'export const command = "cool [pot]";\nexport const builder = { fan: {} };\n'
    start(repo, "yargs").commit(
        {"cool.js": module, "a.md": "`kiln cool --fan`\n"}
    ).audit().is_clean()
    repo.edit("cool.js", "fan", "vent").check().warns("stale-flag a.md")


def test_a_literal_block_of_rst(kiln):
    kiln.write({"a.rst": "Run::\n\n    $ kiln fire --turbo\n"}).check().warns(
        "unknown-name a.rst:3"
    )


def test_a_lone_flag_outside_its_package(repo):
    files = {f"oven/{path}": text for path, text in PROGRAMS["clap derive"].items()}
    repo.commit(ON | files | {"a.md": "`--thin`\n", "b.md": "kiln has `--thin`.\n"})
    assert (
        not repo.edit("oven/src/glazes.rs", "thin", "wet")
        .check()
        .warns("stale-flag b.md")
        .only["related"]
    )


def test_a_group_with_a_default_command_takes_any_word(repo):
    start(repo, "click").edit("kiln/cli.py", "group()", 'group(cls=DefaultGroup, default="fire")')
    repo.commit().append("README.md", "\n`kiln teapot`\n").check().is_clean()


def test_a_command_that_moves_to_a_file_that_may_be_loaded_unseen(repo):
    start(repo, "click").move("kiln/glazes.py", "scripts/glazes.py")
    repo.edit("kiln/cli.py", "from .glazes import glaze", "")
    repo.edit("kiln/cli.py", "main.add_command(glaze)", "load_the_rest()").check().is_clean()


def test_a_helper_script_that_the_program_imports_is_part_of_it(repo):
    start(repo, "click").move("kiln/glazes.py", "scripts/glazes.py")
    repo.edit("kiln/cli.py", "from .glazes", "from scripts.glazes").commit()
    repo.append("README.md", "\n`kiln glaze mix --thick`\n").check().warns("unknown-name")


def test_a_stand_in_for_a_failed_import_does_not_hide_a_command(repo):
    guarded = "try:\n    from .glazes import glaze\nexcept ImportError:\n    glaze = Missing()"
    start(repo, "click").edit("kiln/cli.py", "from .glazes import glaze", guarded).commit()
    repo.append("README.md", "\n`kiln glaze mix --thick`\n").check().warns("unknown-name")


def test_two_modules_of_one_name_are_told_apart_by_their_packages(repo):
    start(repo, "typer").move("kiln/glazes.py", "kiln/glazes/cli.py")
    repo.edit("kiln/cli.py", "kiln.glazes", "kiln.glazes.cli").commit()
    repo.append("README.md", "\n`kiln glaze fire`\n").check().warns("unknown-name")


@pytest.mark.parametrize(
    ("framework", "path", "old", "new", "line"),
    [
        ("click", "kiln/cli.py", "def fire", "@click.confirmation_option()\ndef fire", "kiln fire --yes"),
        ("yargs", "cli.js", ".parse();", ";\nconst t = { fan: {} };\ny.options(t);", "kiln fire --fan"),
    ],
)  # fmt: skip
def test_a_flag_that_is_not_declared_by_name(repo, framework, path, old, new, line):
    start(repo, framework).edit(path, old, new).commit()
    repo.append("README.md", f"\n`{line}`\n").check().is_clean()


def test_flags_after_an_operand_may_be_passed_on(repo):
    source = """use clap::Parser;
#[derive(Parser)]
#[command(trailing_var_arg = true)]
struct Cli { #[arg(long)] hot: bool, rest: Vec<String> }
"""
    repo.commit(ON | CARGO | {"src/main.rs": source, "README.md": "`kiln --hot`\n"})
    repo.append("README.md", "`kiln teapot --fan`\n`kiln --vent`\n")
    repo.check().warns("unknown-name README.md:3")


def test_a_flag_that_a_table_had_all_along_is_not_gone(kiln):
    table = """import argparse
FLAGS = [("--soak-time",)]
def add(parser):
    for names in FLAGS:
        parser.add_argument(*names)
"""
    kiln.commit({"kiln/table.py": table})
    kiln.edit("kiln/cli.py", '.add_argument("--soak-time", default=30)', "").check().is_clean()


def test_a_flag_with_two_new_names_is_not_rewritten(kiln):
    other = 'import argparse\ndef add(p):\n    p.add_argument("--soak-time")\n'
    kiln.commit({"kiln/cool.py": other}).edit("kiln/cool.py", "soak-time", "rest-time")
    kiln.edit("kiln/cli.py", "soak-time", "hold-time").ok("fix", "--apply")
    assert kiln.read("README.md") == GUIDE
    assert kiln.check().listed("warn")


def test_a_usage_that_is_joined_from_parts(repo):
    start(repo, "cobra").edit("cmd/root.go", '"fire <pot>"', '"fire [" + pots + "]"').commit()
    repo.append("README.md", "\n`kiln fire`\n").check().is_clean()


@pytest.mark.parametrize(("table", "severity"), [('["soak-time"]', "info"), ("[]", "warn")])
def test_a_move_to_a_parser_that_is_not_read(repo, table, severity):
    start(repo, "yargs", "`--soak-time`, `--help`\n").commit(
        {"flags.js": f"export default {table};"}
    )
    report = repo.write({"cli.js": 'import flags from "./flags.js";\n'}).check()
    assert [each["severity"] for each in report.all] == [severity]


@pytest.mark.parametrize(
    ("other_code", "severity"),
    [
        ("soak_time = 1", "warn"),
        ("import argparse\np.add_argument(name)", "warn"),
        ("import argparse\np.add_argument(name)\nsoak_time = 1", "info"),
    ],
)
@pytest.mark.parametrize("doc", ["`--soak-time`", "`kiln fire --soak-time`"])
def test_a_flag_that_may_be_worked_out_from_a_word_is_a_remark(repo, doc, other_code, severity):
    start(repo, "argparse", doc + "\n").commit({"kiln/more.py": other_code + "\n"})
    report = repo.edit("kiln/cli.py", '.add_argument("--soak-time", default=30)', "").check()
    assert report.listed(severity) == ["stale-flag README.md:1"]


def test_an_opposite_moves_to_a_parser_that_is_not_read(repo):
    source = 'import { program } from "commander";\nprogram.option("--no-fan");\n'
    files = {"cli.js": source, "flags.js": 'export default ["fan"];\n', "README.md": "`--no-fan`\n"}
    repo.commit(ON | PACKAGE | files).write({"cli.js": "parse();\n"})
    assert repo.check().warns().listed("info") == ["unverified-ref README.md:1"]
