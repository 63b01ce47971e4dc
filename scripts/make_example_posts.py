"""Write examples/posts.jsonl: invented posts by invented users in eight cities."""

import json
import random
from pathlib import Path

CITIES = [
    ("en", 41.88, -87.63, 26, "the loop|wrigley|deep dish|the lakefront|pilsen|the el train"),
    ("en", 29.76, -95.37, 18, "the bayou|the rodeo|kolaches|montrose|the astros|the feeder road"),
    ("en", 53.48, -2.24, 14, "the tram|deansgate|a barm|ancoats|old trafford|piccadilly"),
    ("en", -37.81, 144.96, 12, "the footy|fitzroy|the yarra|brekkie|flinders street|a parma"),
    ("es", 40.42, -3.70, 24, "el retiro|malasaña|unas cañas|el cercanías|lavapiés|el cocido"),
    ("es", -34.60, -58.38, 20, "el subte|palermo|unos mates|el colectivo|san telmo|el asado"),
    ("es", 19.43, -99.13, 16, "coyoacán|los chilaquiles|el metrobús|la condesa|unos esquites"),
    ("pt", -23.55, -46.63, 10, "a paulista|o ibirapuera|a garoa|um pastel|a marginal|o bixiga"),
]
PATTERNS = {
    "en": (
        "thinking about {} again this {}|nothing beats {} on a quiet {}|"
        "long day at work, then {} in the {}|my sister keeps talking about {} every {}",
        "coffee|the weather|my homework|that new film|the traffic|dinner|the game|music",
        "morning|evening|weekend|afternoon|night",
    ),
    "es": (
        "otra vez pensando en {} esta {}|no hay nada mejor que {} por la {}|"
        "después del trabajo, {} toda la {}|mi hermana siempre habla de {} cada {}",
        "el café|la lluvia|los exámenes|esa película|el tráfico|la cena|el partido|la música",
        "mañana|tarde|noche|semana|madrugada",
    ),
    "pt": (
        "pensando de novo em {} nesta {}|não tem nada melhor do que {} de {}|"
        "depois do trabalho, {} a {} toda|minha irmã só fala sobre {} toda {}",
        "o café|a chuva|as provas|aquele filme|o trânsito|o jantar|o jogo|a música",
        "manhã|tarde|noite|semana|madrugada",
    ),
}
POSTS_PER_USER = 10


def posts(rng: random.Random):
    first = 1
    for lang, lat, lon, users, local in CITIES:
        patterns, topics, times = (part.split("|") for part in PATTERNS[lang])
        elsewhere = [word for city in CITIES if city[0] == lang for word in city[4].split("|")]
        names = [f"user{number:03}" for number in range(first, first + users)]
        first += users
        for name in names:
            texts: list[str] = []
            while len(texts) < POSTS_PER_USER:
                pool = rng.choices([local.split("|"), elsewhere, topics], [2, 1, 7])[0]
                text = rng.choice(patterns).format(rng.choice(pool), rng.choice(times))
                text = f"@{rng.choice(names)} {text}" if rng.random() < 0.08 else text
                texts += [text] * (text not in texts)
            for text in texts:
                point = {"lat": lat + rng.gauss(0, 0.04), "lon": lon + rng.gauss(0, 0.04)}
                yield {"user": name, "text": text} | {k: round(v, 2) for k, v in point.items()}


if __name__ == "__main__":
    lines = (json.dumps(post, ensure_ascii=False) + "\n" for post in posts(random.Random(1)))
    (Path(__file__).parent.parent / "examples/posts.jsonl").write_text("".join(lines), "utf-8")
