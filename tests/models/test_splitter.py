from huggingface_hub import hf_hub_download
from sentencepiece import SentencePieceProcessor

from geotk.models.tagger_network import load_splitter

WORDS = "Quorvendahl l'aéroport Новосибирске ทำงานที่กรุงเทพ 河北省石家庄市长安区 서울에서 ရန်ကုန်မှ می\u200cشود ᏣᎳᎩᎦᏬ ，"


def test_pieces_are_sentencepiece_s(host):
    model = hf_hub_download("FacebookAI/xlm-roberta-base", "sentencepiece.bpe.model")
    stock, ours = SentencePieceProcessor(model), load_splitter(host)
    for word in WORDS.split():
        expected = [piece for piece in stock.encode(word) if piece != stock.piece_to_id("▁")]
        pieces = ours.split(word)
        assert [piece.id for piece in pieces] == expected
        assert (pieces[0].start, pieces[-1].end) == (0, len(word))
