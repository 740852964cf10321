"""Blocks that are never closed, and the markers of conflicts."""

import pytest

CONFLICT = "<<<<<<< HEAD\nWool.\n=======\nLinen.\n>>>>>>> linen\n"


@pytest.mark.parametrize(
    "text",
    [
        "```sh\nwind\n\nSee §8.\n",
        "~~~~\nwind\n~~~\n\nSee §8.\n",
        "```sh\nwind\n\nSee §8.\n\n```py\nbeam()\n```\n\nThe end.\n",
        "<!-- to do\n\nSee §8.\n",
        "<PRE>\nwind\n\nSee §8.\n",
        "<script>\n\nSee §8.\n",
        "<!--\nSee §8.\n",
    ],
)
def test_unclosed(docs, text):
    docs.write({"docs/a.md": f"# A\n\n{text}"}).check().warns("unclosed-block docs/a.md:3")
    docs.commit().append("docs/a.md", "\nMore.\n").check().is_clean()


def test_an_unclosed_comment_in_mdx(repo):
    repo.write({"a.mdx": "# A\n\n{/* to do\n\n[x](no.md)\n"}).check().warns("unclosed-block")


@pytest.mark.parametrize(
    "text",
    [
        "```sh\nwind\n```",
        "````md\n```sh\nwind\n```\n````\n",
        "```py\nDOC = '''\n    ```sh\n    wind\n'''\n```\n",
        "    ```sh\n    wind\n\n    ```py\n",
        "- Wind:\n\n  ```sh\n  wind\n  ```\n",
        "> ```sh\n> wind\n> ```\n",
        "- ```sh\n  wind\n\nThe list's end has closed it.\n",
        "<!-- one\n\ntwo -->\n",
        "<pre>\none\n\ntwo\n</pre>\n",
        f"```\n{CONFLICT}```\n",
        "<action>\n```sh\nwind\n\nbeam\n```\n</action>\n",
        "<prerequisites>\nWool.\n</prerequisites>\n",
        "Merging\n=======\n",
    ],
)
def test_sound(docs, text):
    docs.write({"docs/a.md": f"# A\n\n{text}"}).check().is_clean()


def test_each_conflict_is_one_finding(docs):
    docs.write({"docs/a.md": f"{CONFLICT}\n{CONFLICT}\n>>>>>>> left over\n"})
    docs.check().warns(*(f"conflict-marker docs/a.md:{line}" for line in (1, 7, 13)))


def test_front_matter_that_runs_on_to_a_rule(docs):
    docs.write({"docs/a.md": "---\ntitle: A\n\n# A\n\nSee §8.\n\n---\n\nThe end.\n"})
    docs.check().warns("unclosed-block docs/a.md:1")
    docs.write({"docs/a.md": '---\ntitle: A\nlong: "One.\n\nTwo goes\non."\n---\n'})
    docs.check().is_clean()
