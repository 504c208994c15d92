"""IGN's BD TOPO, versions 2 and 3, under its long names and those of its shapefiles."""

from ..choices import Role
from .source import Source, Theme, one_of

_BELOW_GROUND = "regexp_match(trim({}), '^-[1-8]([.,]0+)?$') > 0"
_PLANNED = dict.fromkeys(("etat", "etat_de_l_objet", "etat_de_l_"), one_of("En projet"))

SOURCE = Source(
    themes=(
        Theme(Role.WATER, "cours d eau", of_lines=True, repeats="troncon hydrographique"),
        Theme(Role.WATER, "plan d eau", repeats="surface hydrographique"),
        Theme(Role.NETWORK, fields=("nb voies|nombre de voies",), of_lines=True),
        Theme(
            None,
            "construction surfacique|reservoir|cimetiere|terrain de sport|bassin versant",
        ),
    ),
    start_fields=(r"date (?:d )?app(?:arition)?",),
    record_fields=(r"date creat(?:ion)?|date de creation",),
    other_dates=(r"date (?:de )?(?:maj|conf|modif|cre|rct|recens|du recens).*",),
    use_fields=(r"usage(?: 1)?",),
    dwelling_fields=(r"nb (?:logts?|logements?)|nombre de (?:logements|l)",),
    height_fields=(r"hauteur",),
    floor_fields=(r"nb etages|nombre d (?:etages|e)",),
    light_fields=(r"leger|construction legere",),
    activity_layers=(r"bati (?:industriel|remarquable)",),
    water_values=("ecoulement", "retenue", "reservoir bassin", "mare", "estuaire", "lagune"),
    underground={
        **dict.fromkeys(("pos_sol", "position_par_rapport_au_sol", "position_p"), _BELOW_GROUND),
        **dict.fromkeys(("franchisst", "franchissement"), one_of("Tunnel")),
    },
    absent_ways={
        **_PLANNED,
        "nature": one_of("Bac ou liaison maritime", "Bac auto", "Bac piéton"),
    },
    absent_buildings=_PLANNED,
    footpaths={"nature": ("Sentier", "Escalier", "Piste cyclable")},
    service_ways={"nature": ("Chemin", "Route empierrée", "Voie de service")},
)
