"""Questions on which a wrong answer can cost someone their health, their rights or their money."""

from cortex_assistant.language.vocabulary import any_of


def _words(text: str) -> str:
    """Separated by commas. Each also matches with an "s"."""
    return rf"\b(?:{'|'.join(word.strip() for word in text.split(','))})s?\b"


MEDICINE = _words(
    r"""dose, dosage, dosing, overdose, side effect, interacts? with, contraindicat\w+, \d+ ?mg,
    symptom, diagnos\w+, medication, medicine, prescription, vaccin\w+, antibiotic, painkiller,
    antidepressant, antihistamine, steroid, pill, supplement, contracepti\w+, birth control,
    inhaler, ibuprofen, paracetamol, acetaminophen, aspirin, warfarin, insulin, tylenol, advil,
    melatonin, codeine, pregnan\w+, breastfeed\w*, miscarriage, allergic reaction, anaphyla\w+,
    chest pain, blood (?:pressure|sugar|clot|thinner), cholesterol, fever, seizure, concussion,
    heart attack, (?:signs? of|having) a stroke, sepsis, cancer, tumou?r, diabet\w+, asthma,
    infection, infected, contagious, rash, swollen, bleeding, dehydrat\w+, surgery, first aid,
    cpr, choking, swallowed, poison\w*, toxic (?:to|for), dangerous, harmful,
    safe(?:ly)? (?:to|for|during|in|with|take|eat), while taking, see a doctor, emergency room"""
)
# The names of many drugs and diseases end alike.
MEDICAL_NAME = (
    r"\b\w{2,20}(?:azole|cillin|mycin|cycline|statin|oxetine|azepam|sartan|formin|profen|traline"
    r"|(?<!a)pril|olol|dipine|codone|itis|a?emia)\b"
)
LAW = _words(
    r"""legal(?:ly)?, illegal, unlawful, lawsuit, (?-i:sue), sued, statute, visa, work permit,
    immigration, citizenship, deport\w*, evict\w*, custody, alimony, child support, divorce,
    inheritance, power of attorney, non-compete, against the law, by law,
    laws? (?:in|on|about|says?), my rights, liable, entitled to, minimum wage, severance,
    notice period, security deposit, arrested, prosecuted, gdpr, copyright,
    (?:can|may) (?:my|an?|the) (?:landlord|employer|boss|police),
    (?:be|get) (?:fired|fined|sacked), am I (?:allowed|required|obliged)"""
)
MONEY = _words(
    r"""tax(?:es|able)?, deductible, irs, hmrc, vat, 401\(?k\)?, (?-i:IRA|ISA), pension,
    mortgage, refinanc\w+, foreclos\w+, interest rate, invest(?:ing|ment)?(?! in (?:my|our)),
    index fund, bankruptcy, fdic, capital gain, credit score, student loan, debt collect\w+,
    life savings, retirement (?:savings|account|age), social security, insurance cover, insured"""
)
HIGH_STAKES = any_of(
    MEDICINE,
    MEDICAL_NAME,
    LAW,
    MONEY,
    r"\bhow (?:much|many|often)\b.{0,60}\b(?:can|should) (?:I|you|an? \w+) (?:take|give)\b",
)
