extends RefCounted
## Converts values to and from the form that docs/reference/wire-vectors.json gives them.

const JsonReader := preload("res://addons/tickwell/internal/text/json_reader.gd")
const Frame := preload("res://addons/tickwell/internal/wire/frame.gd")
const View := preload("res://addons/tickwell/internal/wire/view.gd")


static func read_file(path: String) -> Dictionary:
	return JsonReader.new().parse(FileAccess.get_file_as_bytes(path))


static func record(fields: Variant) -> Dictionary:
	return { "kind": "record", "fields": fields if fields else {} }


static func to_json(spec: Variant, value: Variant) -> Variant:
	if value is PackedByteArray:
		var bytes: PackedByteArray = value
		return bytes.hex_encode()
	if value is not Array and value is not Dictionary:
		return value
	var items := []
	match spec["kind"]:
		"optional":
			return to_json(spec["of"], value)
		"list":
			for item: Variant in value:
				items.append(to_json(spec["of"], item))
			return items
		"map":
			for key: Variant in value:
				items.append([key, to_json(spec["of"], value[key])])
			return items
		"record":
			return _with_fields(spec, value, to_json)
	return value


## What does not have its spec's form is left as it is, for the add-on to refuse.
static func from_json(spec: Variant, value: Variant) -> Variant:
	match spec["kind"]:
		"bytes" when value is String:
			return str(value).hex_decode()
		"optional":
			return from_json(spec["of"], value)
		"list" when value is Array:
			var items := []
			for item: Variant in value:
				items.append(from_json(spec["of"], item))
			return items
		"map" when value is Array:
			var map := {}
			for pair: Array in value:
				map[pair[0]] = from_json(spec["of"], pair[1])
			return map
		"record" when value is Dictionary:
			return _with_fields(spec, value, from_json)
	return value


static func state_of(schema: Dictionary, state: TickwellState) -> Dictionary:
	var tables := {}
	for table: Dictionary in schema["tables"]:
		var name: String = table["name"]
		if name in state.tables():
			var rows := state.rows(name)
			rows.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a["id"] < b["id"])
			tables[name] = to_json({ "kind": "list", "of": record(table["fields"]) }, rows)
	return tables


static func event_of(schema: Dictionary, name: String, payload: Variant) -> Dictionary:
	return { "name": name, "payload": to_json(record(schema["events"][name]), payload) }


## A frame's "decoded".
static func outcome(view: View, frame: Frame) -> Dictionary:
	var schema := view.codec.schema
	var removed := []
	for row in frame.removed:
		removed.append({ "table": row.table.name, "id": row.id, "destroyed": row.is_destroyed })
	var events := []
	for event in frame.events:
		events.append(event_of(schema, str(event["name"]), event["payload"]))
	var rejections := []
	for id in frame.rejections:
		rejections.append([id, frame.rejections[id]])
	return {
		"fresh": frame.is_fresh,
		"epoch": frame.epoch,
		"tick": view.tick,
		"time": view.time,
		"state": state_of(schema, TickwellState.new(view.shown)),
		"exact": _exact_of(view),
		"removed": removed,
		"events": events,
		"lastInput": or_null(frame.last_input),
		"rejections": rejections,
		"lastControls": or_null(frame.last_controls),
	}


static func or_null(value: Variant) -> Variant:
	return value if value else null


static func _with_fields(spec: Variant, value: Variant, convert_one: Callable) -> Dictionary:
	var fields := {}
	for name: String in value:
		fields[name] = value[name]
		if name in spec["fields"]:
			fields[name] = convert_one.call(spec["fields"][name], value[name])
	return fields


static func _exact_of(view: View) -> Dictionary:
	var exact: Dictionary[String, Dictionary] = {}
	for table in view.shown:
		for id: int in view.shown[table]:
			if view.exact(table, id):
				exact.get_or_add(table, {})[id] = view.exact(table, id).merged({ "id": id })
	return state_of(view.codec.schema, TickwellState.new(exact))
