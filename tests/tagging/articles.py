"""Small JATS articles, and a tagger that is told their answer."""

from functools import cache

from grantline.loading import load_pipeline
from grantline.pipeline import Settings
from grantline.tagging.tagger import Tagger
from tests.exports.records import funder

WELLCOME = funder("Wellcome Trust", "10.13039/100010269", country="GB")
DFG = funder("Deutsche Forschungsgemeinschaft", "10.13039/501100001659", country="DE")
STATEMENT = "This work was supported by the Wellcome Trust (grant number 209999/Z/17/Z)."


def doctype(name):
    return f'<!DOCTYPE article PUBLIC "-//NLM//DTD {name}//EN" "any.dtd">\n'


JATS_11 = doctype("JATS (Z39.96) Journal Publishing DTD v1.1 20151215")


def article(funding="", text=STATEMENT, prolog=JATS_11, doi="10.5555/tagged"):
    return f"""{prolog}<article>
  <front>
    <journal-meta><journal-id>j</journal-id><issn>0000-0000</issn></journal-meta>
    <article-meta>
      <article-id pub-id-type='doi'>{doi}</article-id>
      <title-group><article-title>Moss&nbsp;&#38; lichen</article-title></title-group>
      <pub-date><year>2020</year></pub-date>{funding}
      <!-- <counts> goes below -->
      <counts><page-count count = "1" /></counts>
    </article-meta>
  </front>
  <body><p>Moss grows.</p></body>
  <back><ack><p>{text}</p></ack></back>
</article>
"""


def funding(*groups):
    return f"<funding-group>{''.join(f'<award-group>{each}</award-group>' for each in groups)}</funding-group>"


def source(name, identifier=None):
    tagged_id = f'<institution-id institution-id-type="doi">{identifier}</institution-id>' if identifier else ""
    wrap = f"<institution-wrap><institution>{name}</institution>{tagged_id}</institution-wrap>"
    return f"<funding-source>{wrap}</funding-source>"


def award_id(number):
    return f"<award-id>{number}</award-id>"


@cache
def pipeline():
    return load_pipeline(None, None, Settings())


def tagger(answer=None):
    return Tagger(pipeline(), lambda own, *_: answer or own)
