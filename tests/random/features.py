"""What a kernel may have. Each has only some of it, since a fault shows best among few others
(Groce et al., Swarm Testing, 2012)."""
from random import Random

# With their odds.
FEATURES = {
    "small_integers": 0.4, "longs": 0.4, "floats": 0.5, "doubles": 0.2, "vectors": 0.35, "builtins": 0.4,
    "inexact": 0.08, "arrays": 0.4, "mixed_sizes": 0.4, "structs": 0.25, "pointers": 0.4, "generic": 0.4,
    "helpers": 0.3, "switch": 0.4, "goto": 0.3, "groups": 0.6, "barriers": 0.6, "collectives": 0.2,
    "atomics": 0.3, "divergent_return": 0.4, "return_before_barrier": 1.0, "uneven_groups": 0.25, "offsets": 0.25,
    "huge_offsets": 0.08, "overlap": 0.35, "idioms": 0.4, "allocated": 0.5,
    "overflow": 0.25, "wild_conversions": 0.12, "wild_division": 0.1, "folded_literals": 0.3, "wide_integers": 0.05,
    "goto_graphs": 0.1, "narrow_stores": 0.08, "punning": 0.1, "components": 0.05, "aligned_pointers": 0.05,
    "svm": 0.06, "routes": 0.1, "read_back": 0.1, "host": 0.03, "locks": 0.04, "item_waits": 0.03, "sub_groups": 0.06,
    "sub_group_jobs": 0.05, "sub_group_locks": 0.04, "sub_group_turns": 0.03, "mailboxes": 0.05, "group_waits": 0.02,
    "near_misses": 0.3, "unset_arrays": 0.04, "calls": 0.15, "flushing": 0.06, "small_groups": 0.1,
}
OF_SUB_GROUPS = {"sub_groups", "sub_group_jobs", "sub_group_locks", "sub_group_turns", "mailboxes"}
NEEDS = {"inexact": {"floats", "builtins"}, "flushing": {"floats"}, "host": {"svm"}, "read_back": {"svm"},
         **{name: {"groups"} for name in ("locks", "item_waits", "group_waits", *OF_SUB_GROUPS)}}
OF_GROUPS = {"barriers", "collectives", "uneven_groups", "small_groups"}
# Width 1 has other sub-groups.
CONFLICTS = {"inexact": OF_SUB_GROUPS, "flushing": OF_SUB_GROUPS,
             "divergent_return": {"collectives", "item_waits", *OF_SUB_GROUPS - {"sub_group_locks"}}}
# What the specification leaves undefined or to the driver.
UNPORTABLE = {"inexact", "return_before_barrier", "overflow", "wild_conversions", "wild_division", "wide_integers",
              "punning", "components", "aligned_pointers", "unset_arrays", "svm", "locks", "item_waits", "group_waits",
              "flushing", *OF_SUB_GROUPS}


def pick_features(random: Random, without: set[str], forced: set[str]) -> set[str]:
    features = {name for name, odds in FEATURES.items() if random.random() < odds} | forced
    features -= without | {name for name, needed in NEEDS.items() if needed & without}
    for name, others in CONFLICTS.items():
        if name in forced:
            features -= others - forced
        if features & others:
            features -= {name}
    features = features.union(*(NEEDS.get(name, ()) for name in features), ["groups"] * bool(forced & OF_GROUPS))
    if "groups" not in features:
        features -= OF_GROUPS
    if "barriers" in features and "return_before_barrier" not in features:
        features -= {"divergent_return"}
    return features


def spirv_levels(features: set[str]) -> list[str]:
    """Clang's levels of optimization at which it keeps a kernel's meaning. It stores whole vectors for components.
    Its optimizer takes conversions out of range, division by zero and stray pointers to be undefined, and merges
    nested loops although a sub-group has to meet between them."""
    is_wild = bool(features & {"wild_conversions", "wild_division"})
    if features & {"inexact", "flushing", "components", "unset_arrays"} or (is_wild and "folded_literals" in features):
        return []
    return ["-O0"] if is_wild or features & {"sub_group_jobs", "aligned_pointers"} else ["-O0", "-O2"]
