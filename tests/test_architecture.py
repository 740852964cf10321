"""The recipes in docs/architecture.md work as written, on a copy of mnemo."""

import re
import shutil
import sys
import tomllib

import pytest

from harness import PROJECT, TOML

pytestmark = pytest.mark.slow

ORG_FUNCTIONS = {
    "_org_outline": "read_outline",
    "_org_blocks": "read_blocks",
    "_org_address": "write_address",
}


def example(heading):
    page = (PROJECT / "docs/architecture.md").read_text("utf-8")
    return re.search(rf"(?s)## {heading}\n.*?```python\n(.*?)```", page)[1]


class Copy:
    """A copy of mnemo's source, which can be edited and then run in a repository."""

    def __init__(self, root, repo):
        self.root, self.repo = root, repo
        for folder in ("rules", "mnemo"):
            shutil.copytree(PROJECT / folder, root / folder)

    def append(self, path, text):
        with open(self.root / path, "a", encoding="utf-8") as file:
            file.write(text)

    def insert_before(self, path, existing, text):
        source = (self.root / path).read_text("utf-8")
        assert source.count(existing) == 1
        (self.root / path).write_text(source.replace(existing, text + existing), "utf-8")

    def run(self, status, *arguments):
        self.repo.git("add", "-A")
        command = (sys.executable, "-P", "-m", "mnemo", *arguments)
        result = self.repo.process(*command, env={"PYTHONPATH": str(self.root)})
        assert result.status == status, result.out + result.err
        return result.out


@pytest.fixture
def copy(tmp_path, repo):
    return Copy(tmp_path / "copy", repo)


def test_a_rule(repo, copy):
    shutil.copy(PROJECT / "rules/undefined-label.md", copy.root / "rules/empty-fragment.md")
    copy.append("mnemo/features/links/dangling_rules.py", example("Adding a rule"))
    repo.commit({"a.md": "# A\n"}).write({"b.md": "See [a](a.md#).\n"})
    assert "this link ends in `#`" in copy.run(0, "check")
    repo.commit().append("b.md", "\nMore.\n")
    assert "empty-fragment" not in copy.run(0, "check")


def test_a_kind_of_reference(repo, copy):
    copy.append("mnemo/features/links/see.py", example("Adding a kind of reference"))
    feature = "mnemo/features/links/feature.py"
    copy.insert_before(feature, "if TYPE_CHECKING:", "from mnemo.features.links import see\n")
    copy.append(feature, "LinksFeature.scanners += (see.SCANNER,)\n")
    copy.insert_before(feature, "refs.LINK: Link(),", "see.SEE: see.See(), ")
    files = {
        TOML: '[code_refs]\npaths = ["src/"]\n',
        "kiln.md": "# Kiln\n\n## Firing\n\nHeat it slowly.\n",
        "docs/a.md": "As in @see(../kiln.md#firing).\n",
        "src/a.py": "# @see(../kiln.md#firing)\n",
    }
    repo.commit(files).edit("kiln.md", "## Firing", "## First firing")
    assert copy.run(1, "check").count("broken-anchor]") == 2
    copy.run(0, "fix", "--apply")
    repo.commit()
    copy.run(0, "mv", "kiln.md", "docs/oven.md")
    assert repo.read("docs/a.md") == "As in @see(oven.md#first-firing).\n"
    assert repo.read("src/a.py") == "# @see(../docs/oven.md#first-firing)\n"
    listing = copy.run(0, "query", "docs/oven.md")
    assert "docs/a.md" in listing and "src/a.py" in listing


class TestADocFormat:
    @pytest.fixture(autouse=True)
    def harbour(self, repo, copy):
        shutil.copy(PROJECT / "tests/org_reader.py", copy.root / "mnemo/formats/org.py")
        table = "mnemo/formats/__init__.py"
        row = example("Adding a doc format").replace("_org_blocks", "_org_blocks, _org_address")
        for name, function in ORG_FUNCTIONS.items():
            wrapper = f"def {name}(x): from . import org; return org.{function}(x)\n"
            copy.insert_before(table, "DOC_FORMATS = {", wrapper)
        copy.insert_before(table, "MDX: DocFormat(", row)
        files = {
            "README.org": "* Harbour\nSee [[file:SPEC.org::#1-docking][docking]], and SPEC.org §1.\n",
            "SPEC.org": "* Spec\n** 1. Docking\nCome in slowly.\n",
            "NEWS.org": "* News\n** 1.0.0\n- The first pier.\n",
            "ADR-0001-horn.org": "* Use a horn\nStatus: accepted\n",
            "ADR-0001-horn.fr.org": "* Une corne\nStatus: accepted\n",
            "ADR-0002-bell.org": "* Use a bell\nStatus: accepted\n",
            "src/pier.py": "# See ADR-0001 and SPEC.org#1-docking.\n",
            "notes.pod": "",
        }
        repo.commit(files)
        copy.run(0, "init")
        repo.commit()

    def test_init_and_doctor(self, repo, copy):
        written = tomllib.loads(repo.read(TOML))
        assert written["workspace"] == {"docs": ["."], "default_doc": "SPEC.org"}
        assert written["ledger"] == {"releases": ["NEWS.org"]}
        assert written["decisions"] == {"paths": ["*.org"]}
        copy.run(0, "validate-workspace")
        output = copy.run(1, "doctor")
        assert "1 POD file" in output and "Org" not in output

    def test_check(self, repo, copy):
        repo.write({"a.org": "* A\nIn SPEC.org the rule is §1. The next is ADR-0043.org.\n"})
        copy.run(0, "check")
        repo.edit("SPEC.org", "1. Docking", "Leaving").edit("NEWS.org", "- The first pier.\n", "")
        output = copy.run(1, "check", "--format", "github")
        for finding in (
            "README.org.*broken-anchor",
            "pier.py.*broken-anchor",
            "orphan-ref",
            "frozen-ledger",
        ):
            assert re.search(finding, output), output

    @pytest.mark.parametrize("name", ["my rules.org", "__rules__.org"])
    def test_mv(self, repo, copy, name):
        repo.write(
            {"README.org": "* Harbour\n[[file:pier.org::#pier][a]]\n", "pier.org": "* Pier\n"}
        )
        repo.commit()
        copy.run(0, "mv", "pier.org", name)
        assert repo.read("README.org") == f"* Harbour\n[[file:{name}::#pier][a]]\n"

    def test_rename_section(self, repo, copy):
        copy.run(0, "rename-section", "1", "2", "--doc", "SPEC.org")
        copy.run(0, "rename-section", "harbour", "Port", "--doc", "README.org")
        assert repo.read("SPEC.org").startswith("* Spec\n** 2. Docking\n")
        expected = "* Port\nSee [[file:SPEC.org::#2-docking][docking]], and SPEC.org §2.\n"
        assert repo.read("README.org") == expected

    def test_renumber_decision(self, repo, copy):
        repo.commit({"ADR-0002-bell.org": "* 2. Use a bell\nStatus: accepted\n"})
        copy.run(0, "renumber-decision", "ADR-0002-bell.org", "5")
        assert repo.read("ADR-0005-bell.org").startswith("* 5. Use a bell\n")

    def test_a_section_about_the_past(self, repo, copy):
        text = "* A\n** History\nSee src/crane.py.\n** Today\nSee src/crane.py.\n"
        repo.commit({"a.org": text, "src/crane.py": "LIFT = 1\n"}).git("rm", "src/crane.py")
        output = copy.run(1, "check", "--format", "github")
        assert re.findall(r"file=a.org,line=(\d+)", output) == ["5"]
