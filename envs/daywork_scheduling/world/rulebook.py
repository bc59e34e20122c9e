"""Every rule, by its id."""

from daywork_scheduling.world import contract_rules, rules

_ALL: tuple[type[rules.Rule], ...] = (
    rules.NoOverlap,
    rules.HasSkill,
    rules.WeeklyHours,
    rules.IsAvailable,
    rules.EvenHours,
    rules.PreferredPeriod,
    rules.EnoughRest,
    rules.ShortRuns,
    contract_rules.OneShiftADay,
    contract_rules.MayFollow,
    contract_rules.MostOfAType,
    contract_rules.MostMinutes,
    contract_rules.FewestMinutes,
    contract_rules.LongestRun,
    contract_rules.ShortestRun,
    contract_rules.ShortestBreak,
    contract_rules.MostWeekends,
)
RULES = {rule.id: rule for rule in _ALL}
