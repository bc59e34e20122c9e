from daywork.core.environment import DayworkEnvironment
from daywork_parcels.models import ParcelsAction, ParcelsObservation
from daywork_parcels.spec import SPEC


class ParcelsEnvironment(DayworkEnvironment[ParcelsAction, ParcelsObservation]):
    spec = SPEC
