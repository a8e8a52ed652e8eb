extends "../suite.gd"
## Every case of docs/reference/wire-vectors.json.

const BitReader := preload("res://addons/tickwell/internal/wire/bit_reader.gd")
const BitWriter := preload("res://addons/tickwell/internal/wire/bit_writer.gd")
const CodecBuilder := preload("res://addons/tickwell/internal/codecs/codec_builder.gd")
const GameCodec := preload("res://addons/tickwell/internal/wire/game_codec.gd")
const InputWriter := preload("res://addons/tickwell/internal/wire/input_writer.gd")
const JsonForm := preload("../json_form.gd")
const LinkPackets := preload("../link_packets.gd")
const LiveSession := preload("res://addons/tickwell/internal/session/live_session.gd")

## By a coding: the method that reads it, and the one that writes it.
const CODINGS := {
	"bits": "bits",
	"uint": "unsigned",
	"int": "signed",
	"float": "double",
	"text": "text",
	"id": "id",
}

var _vectors := JsonForm.read_file(OS.get_cmdline_user_args()[-1])


func test_no_kind_of_vector_is_left_out() -> void:
	var kinds := "protocol numbers fields game spatial inputs packets sealed plain marker"
	expect(_vectors.keys(), Array(kinds.split(" ")))
	expect(_vectors["protocol"], LiveSession.PROTOCOL)


func test_numbers() -> void:
	for vector: Dictionary in _vectors["numbers"]:
		var method: String = CODINGS[vector["coding"]]
		var order := [vector["order"]] if "order" in vector else []
		var reader := BitReader.new(_bytes(vector))
		expect(reader.callv(method, order), vector["value"], vector)
		reader.require_end()
		expect(reader.error, "", vector)
		var writer := BitWriter.new()
		writer.callv(method, [vector["value"]] + order)
		expect(writer.finish().hex_encode(), vector["hex"], vector)


func test_fields() -> void:
	for vector: Dictionary in _vectors["fields"]:
		var spec: Dictionary = vector["spec"]
		var codec := CodecBuilder.new().field(spec, "field")
		var reader := BitReader.new(_bytes(vector))
		var read: Variant
		if "before" in vector:
			read = codec.read_change(reader, JsonForm.from_json(spec, vector["before"]))
		else:
			read = codec.read(reader)
			var writer := BitWriter.new()
			codec.write(writer, codec.check(JsonForm.from_json(spec, vector["value"])))
			expect(writer.finish().hex_encode(), vector["hex"], vector)
		reader.require_end()
		expect(reader.error, "", vector)
		expect(read, JsonForm.from_json(spec, vector.get("decoded", vector["value"])), vector)


func test_parts() -> void:
	for game: Dictionary in [_vectors["game"], _vectors["spatial"]]:
		var parts := []
		for part in GameCodec.new(game["schema"]).parts:
			var kind := "exact" if part.place == part.table.exact_place else "audience"
			parts.append({
				"table": part.table.name,
				"kind": "base" if part.place == 0 else kind,
				"fields": Array(part.names),
			})
		expect(parts, game["parts"])


func test_frames() -> void:
	for game: Dictionary in [_vectors["game"], _vectors["spatial"]]:
		var view := JsonForm.View.new(GameCodec.new(game["schema"]))
		for vector: Dictionary in game["frames"]:
			var frame := view.apply(_bytes(vector))
			expect(frame.error, "", vector["about"])
			var outcomes := [JsonForm.outcome(view, frame), vector["decoded"]]
			for outcome: Dictionary in outcomes:
				var removed: Array = outcome["removed"]
				removed.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.id < b.id)
			expect(outcomes[0], outcomes[1], vector["about"])


func test_a_cut_frame_leaves_the_rows_as_they_were() -> void:
	var frames: Array = _vectors["game"]["frames"]
	for last in range(1, frames.size()):
		var view := JsonForm.View.new(GameCodec.new(_vectors["game"]["schema"]))
		for vector: Dictionary in frames.slice(0, last):
			view.apply(_bytes(vector))
		var before := view.shown.duplicate(true)
		expect(view.apply(_bytes(frames[last]).slice(0, -1)).error.is_empty(), false, last)
		expect(view.shown, before, last)


func test_level() -> void:
	var vector: Dictionary = _vectors["game"]["level"]
	var reader := BitReader.new(_bytes(vector))
	expect(reader.bits(8), 0x80)
	expect(GameCodec.new(_vectors["game"]["schema"]).level.read(reader), vector["value"])


func test_inputs() -> void:
	var codec := GameCodec.new(_vectors["game"]["schema"])
	for vector: Dictionary in _vectors["inputs"]:
		var seat: int = vector["to"]["seat"]
		var epoch: int = vector["to"]["epoch"]
		var writer := InputWriter.new(codec, seat, epoch)
		var input: Dictionary = vector["input"]
		var id: int = input["id"]
		var time: float = input["drawnTime"]
		var is_predicted: bool = input.get("predicted", false)
		var message := (
				writer.input(id, time, str(input["name"]), input["payload"])
				if input["kind"] == "input"
				else writer.controls(id, time, input.get("payload"), is_predicted)
		)
		expect(message.finish().hex_encode(), vector["hex"], vector)


func test_packets() -> void:
	for vector: Dictionary in _vectors["packets"]:
		expect(LinkPackets.read_body(BitReader.new(_bytes(vector))), vector["packet"], vector)


func test_sealed() -> void:
	var vector: Dictionary = _vectors["sealed"]
	var opened := LinkPackets.unseal(_bytes(vector), _bytes(vector, "key"))
	expect(opened, { "link": vector["link"], "number": vector["number"], "body": vector["body"] })
	var forged := _bytes(vector)
	forged[12] ^= 1
	expect(LinkPackets.unseal(forged, _bytes(vector, "key")), {})


func test_plain_and_marker() -> void:
	var plain: Dictionary = _vectors["plain"]
	var writer := BitWriter.new()
	writer.callv("bits", [plain["number"], 48])
	expect(writer.finish().hex_encode() + str(plain["body"]), plain["hex"])
	var reader := BitReader.new(_bytes(_vectors["marker"]))
	expect([reader.bits(8), reader.bits(48)], [0xfe, _vectors["marker"]["number"]])


static func _bytes(vector: Variant, key := "hex") -> PackedByteArray:
	return str(vector[key]).hex_decode()
