"""Whether a sentence claims an accession as the article's own, or only cites it. Patterns see lower case."""

from enum import IntEnum

from grantline.databanks.patterns import Words, compiled


class Stance(IntEnum):
    """What a sentence's wording says of its accessions. Of all the mentions of one, the highest counts most."""

    NONE = 0
    LIKELY = 1  # "The data are available under…", which is also said of other people's data
    CITED = 2
    STATED = 3  # "…were deposited under…", "This trial is registered as…"


_MADE_HERE = Words(
    r"(?:generated|produced|determined|reported|described|presented|obtained|sequenced|identified)"
    r"(?: and(?:/or)? \w+)? (?:(?:in|for|during|by|from) (?:this|the present|the current|our|us)|here)",
    r"newly (?:generated|obtained|determined|sequenced)|holotype",
    r"here,? we (?:report|present|describe)|this (?:paper|study)(?= \|)",
)
_DEPOSITED = Words(
    r"(?:were|was|been|are|is|be|we|have|and)(?: \w+){0,2} "
    r"(?:des?posited|submitted|uploaded|archived|released|lodged|entered|registered|stored|made (?:\w+ )?available)",
    r"assigned (?:\w+ ){0,3}accession|data deposition|versions? described",
)
_AVAILABLE = Words(
    r"(?:available|accessible)(?: online)?(?: (?:at|in|on|from|via|under|through|as|with|for|to|and)|(?= ?[:(,.]))",
    r"availability|deposited|pdb references?(?=:)",
    r"can be (?:\w+ )?(?:found|accessed|viewed|retrieved|downloaded|obtained|sourced)",
    r"(?:data|results|reads|sequences) (?:is|are) (?:at|on|in|under|within)|(?:is|are) (?:found|provided) in",
    r"uploaded to|identified as .{0,120}accession|in this study,? we (?:isolated|cloned|sequenced)",
    r"accession (?:numbers? |codes? )?for|associated bioproject|(?:accession(?: numbers?| codes?)?|id) (?:is|are)",
    r"reads .{0,120}were (?:obtained|generated)|novel .{0,60}(?:isolated|cloned)|haplotypes",
    r"(?:clon(?:ed|ing)|sequenc(?:ed|ing)) [^;]{0,150}\(gene?bank|(?:following )?genbank numbers",
)
_FETCHED = Words(
    r"(?<!can be )(?:downloaded|retrieved)|previous(?:ly)?|published(?! on)|re-?analy[sz]ed|re-?used",
    r"(?<!can be )(?:obtained|taken|acquired|collected|extracted|derived) from (?:\S+ ){0,4}?"
    r"(?:ncbi|geo|gene expression|genbank|sra|sequence read|pdb|protein data|national center|databases?|dryad)",
    r"reference (?:genome|sequence|strain)s?|had been deposited|from (?:the )?gse\d+",
)
_USED = Words(
    r"et al|(?:were|was|we) (?:also )?(?:used|utili[sz]ed)|using|public(?:ly available)? (?:\S+ ){0,2}data ?sets?",
    r"search model|molecular replacement|templates?|aligned|mapped|compared|identity|similarity|blast\w?",
    # Some journals close with the accessions of everything that the article mentions.
    r"(?:discussed|mentioned) in this|https?:\S{1,200}\) accession",
)
_BANK_AND_CODES = Words(r"^(?:[a-z]+ ){0,4}(?:[a-z]+ ?:|id)(?:[ ,;-]+(?:and |to )?[a-z_]+[\d.]*\d)+(?=\.?$)")
# Specimens have accession numbers too.
_SPECIMENS = Words(r"(?:deposited|stored) .{0,120}(?:museum|herbarium|culture collection)(?!.{0,400}(?:genbank|ncbi))")
_GOES_ON = Words(r"accessions?|bioproject|doi|https?")

_SELF = (
    r"(?:this|the present|the current|our) (?:[\w,/-]+ ){0,8}?"
    r"(?:study|trial|paper|article|work|manuscript|report|project|research|analysis|protocol|was an?|is an?)"
)
_THIS_TRIAL = Words(_SELF, r"^\W*(?:\w+ ){0,2}registration", r"^the (?:study|trial) (?:is|was) regist\w+")
_REGISTERED = Words(r"regist(?:ered|rated|rations?)|trials? (?:number|no|identifier)|unique identifier")
_CONDUCTED = Words(
    r"we (?:\w+ )?(?:conducted|performed|report|present|enrolled|recruited|designed|undertook|did)",
    r"ethic\w*|review boards?|helsinki|informed consent|protocol",
    r"(?:were|was) (?:\w+ )?(?:enrolled|recruited|conducted|performed|randomi[sz]ed|carried out|approved|an?)",
)
_ELSEWHERE = Words(
    r"ongoing|on-going|under ?way|currently|another|recent(?:ly)?|several|other|awaited|upcoming|planned",
    r"for example|e\.g|such as|being (?:evaluated|tested|investigated|studied|conducted)|et al",
)
_ENDS_A_TITLE = Words(r"[a-z]*\d{6,}(?=[\])]$)")
# A crystal structure's table of statistics has a row of codes. Tables of other people's structures have a column.
_ROW_OF_CODES = Words(r"^pdb (?:accession )?(?:code|id|entry)s?(?: \| \d\w{3})+$")
# A registration statement whose heading stands in another block has hardly a word but these.
_REGISTRY_WORDS = frozenset(
    "clinical trial trials clinicaltrial clinicaltrials register registry identifier number no nr id current "  # noqa: SIM905
    "controlled international standard randomised randomized national australia australian new zealand netherlands "
    "dutch german chinese iranian india pan african the of and on at by date first submitted archived webcite eudract "
    "isrctn anzctr drks umin ctr university hospital medical information network in japan".split()
)
_MOST_OTHER_WORDS = 2
_DEPOSITED_IN_A_BANK = Words(
    r"(?:were|was|been|are|is|we|have)(?: \w+){0,2} (?:des?posited|submitted|uploaded|lodged|available) "
    r"[^.]{0,80}(?:gene? ?bank|ncbi|ddbj|embl|ena|sra|nucleotide|read archive|accession)",
    r"(?:newly|new) (?:\w+ )?(?:generated|obtained|sequenced|sequences)|(?:generated|sequenced) (?:in|for) this",
)
_USE = Words(r"used|analy[sz]ed|utili[sz]ed|referenced|already|original|existing|were from|third.party")
_OTHERS = Words(r"another|earlier|previous(?:ly)?|original data|already|third.party|(?:in|on) (?:\w+ )?(?:19|20)\d\d")
_MAKING = Words(r"generated|produced|new|raw|our")
_LONGEST_READ = 2000  # Each accession of a long list would read the whole list again.


def data_stance(sentences: list[str], databank: str) -> Stance:
    """`sentences`: the one that holds the accession, then those before it in its block, nearest first."""
    sentence = sentences[0].lower()
    # "…were deposited in GenBank. The accession numbers are…", but not an accession in passing, between brackets.
    for text in map(str.lower, sentences):
        if (stance := _data_stance(text)) or not _GOES_ON.occur_in(compiled(r"\([^()]*\)").sub("", text)):
            break
    if stance is Stance.STATED:
        return stance
    if databank in ("Dryad", "figshare"):  # Authors seldom name such a DOI in their text unless it is their own.
        return Stance.CITED if _FETCHED.occur_in(sentence) else Stance.LIKELY
    if databank == "dbGaP":  # Its studies are used far more often than they are deposited.
        return Stance.NONE
    stands_alone = len(sentences) == 1 and " | " not in sentence and _BANK_AND_CODES.occur_in(sentence)
    return Stance.LIKELY if stance is Stance.NONE and (stands_alone or _ROW_OF_CODES.occur_in(sentence)) else stance


def says_made_here(text: str) -> bool:
    return _MADE_HERE.occur_in(text[:_LONGEST_READ].lower())


def speaks_of_use(text: str) -> bool:
    """Of data that were used or analysed, with no word of making them."""
    text = text[:_LONGEST_READ].lower()
    return _USE.occur_in(text) and not _MAKING.occur_in(text)


def hints_at_others(text: str) -> bool:
    """Whether some of the data that it lists may come from another work."""
    return _OTHERS.occur_in(text[:_LONGEST_READ].lower())


def says_deposited(text: str) -> bool:
    return _DEPOSITED_IN_A_BANK.occur_in(text.lower())


def _data_stance(sentence: str) -> Stance:
    is_fetched = _FETCHED.occur_in(sentence)
    if _DEPOSITED.occur_in(sentence):
        if _SPECIMENS.occur_in(sentence):
            return Stance.CITED
        return Stance.STATED if not is_fetched or _MADE_HERE.occur_in(sentence) else Stance.CITED
    if is_fetched:
        return Stance.CITED
    if _USED.occur_in(sentence):
        return Stance.STATED if _AVAILABLE.occur_in(sentence) and _MADE_HERE.occur_in(sentence) else Stance.CITED
    if _MADE_HERE.occur_in(sentence):
        return Stance.STATED
    return Stance.LIKELY if _AVAILABLE.occur_in(sentence) else Stance.NONE


def trial_stance(sentence: str, start: int, block: str) -> Stance:
    """`start` is where the number stands in the sentence."""
    is_row, is_whole_block, sentence = " | " in block, sentence == block, sentence.lower()
    is_registered = _REGISTERED.occur_in(sentence)
    if is_registered and _THIS_TRIAL.occur_in(sentence):
        return Stance.STATED
    if is_row or _ELSEWHERE.occur_in(sentence):  # Tables list other people's trials.
        return Stance.NONE
    if is_whole_block and _is_bare(sentence):
        return Stance.STATED
    is_own = (
        is_registered
        or _THIS_TRIAL.occur_in(sentence[:start])
        or _CONDUCTED.occur_in(sentence)
        or _is_bare(sentence)
        or (is_whole_block and _ENDS_A_TITLE.occur_in(sentence))
    )
    return Stance.LIKELY if is_own else Stance.NONE


def _is_bare(sentence: str) -> bool:
    words = (word.strip("()[],;:.") for word in sentence.split())
    return sum(word.isalpha() and word not in _REGISTRY_WORDS for word in words) <= _MOST_OTHER_WORDS
