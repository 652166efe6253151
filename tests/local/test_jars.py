from pathlib import Path

import pytest

from grantline.errors import Unavailable
from grantline.local import jars

WRITE_A_JAR = "pathlib.Path('jars').mkdir(); pathlib.Path('jars/kafka.jar').touch()"


def test_without_java_it_says_what_to_install(programs):
    with pytest.raises(Unavailable, match=r"needs Java 17 or later, and Maven .*apt install"):
        jars.find_java()


@pytest.mark.parametrize(
    ("banner", "complaint"),
    [
        ('openjdk version "11.0.22" 2024-01-16', "is version 11.0.22"),
        ('java version "1.8.0_402"', "is version 1.8.0_402"),
        ("Unable to locate a Java Runtime.", "does not run"),
    ],
)
def test_an_unfit_java_is_named(programs, banner, complaint):
    programs("java", f"print({banner!r}, file=sys.stderr)")
    with pytest.raises(Unavailable, match=complaint):
        jars.find_java()


def test_maven_is_needed_once(programs):
    with pytest.raises(Unavailable, match="needs Maven"):
        jars.classpath()
    programs("mvn", WRITE_A_JAR)
    fetched = jars.classpath()
    programs("mvn", "sys.exit(1)")
    assert jars.classpath() == fetched
    assert Path(fetched).with_name("kafka.jar").exists()


def test_a_broken_download_is_explained_and_not_kept(programs, tmp_path):
    programs("mvn", f"{WRITE_A_JAR}; sys.exit('[ERROR] Connection reset')")
    with pytest.raises(Unavailable, match="Connection reset"):
        jars.classpath()
    assert not list((tmp_path / "cache" / "grantline").iterdir())
