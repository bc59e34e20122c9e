"""Actions as JSON data, for the agents."""

Action = dict[str, str]

SUBMIT: Action = {"action_type": "submit"}


def assign(employee_id: str, shift_id: str) -> Action:
    return {"action_type": "assign", "employee_id": employee_id, "shift_id": shift_id}


def remove(employee_id: str, shift_id: str) -> Action:
    return {"action_type": "remove", "employee_id": employee_id, "shift_id": shift_id}


def swap(employee_id: str, target_id: str, shift_id: str | None = None) -> Action:
    action = {"action_type": "swap", "employee_id": employee_id, "target_employee_id": target_id}
    return action | {"shift_id": shift_id} if shift_id else action


def set_row(employee_id: str, pattern: str) -> Action:
    return {"action_type": "set_row", "employee_id": employee_id, "pattern": pattern}
