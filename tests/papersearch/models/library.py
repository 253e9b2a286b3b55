"""Invented papers, and what a model might say of them."""

GAMING = "Specification gaming in policy optimisation"
PAPERS = [
    {"title": GAMING, "abstract": "Agents exploit a flawed reward model.", "authors": ["Ivo Tarn"]},
    {"title": "Specification gaming by diffusion", "abstract": "Samplers exploit it too."},
    {"title": "Quillnet: how models do on hard tests", "abstract": "An exam for them."},
    *({"title": f"Glaciers, part {n}", "abstract": f"Ice moves {n} metres."} for n in range(6)),
]
DESCRIPTION = "why do models keep cheating on their tests?"
REWRITE = "specification gaming"
