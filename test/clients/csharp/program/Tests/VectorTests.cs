using System;
using System.Linq;
using static Tickwell.Tests.VectorForm;

namespace Tickwell.Tests
{
    /// <summary>Every case of docs/reference/wire-vectors.json.</summary>
    internal static class VectorTests
    {
        public static void AddTo(Suite suite, Value vectors)
        {
            void Each(string key, Action<Value> test)
            {
                foreach (Value vector in vectors[key].AsList()) suite.Add($"{key} {vector}", () => test(vector));
            }

            suite.Add("no kind of vector is passed over", () => Expect.Sequence(
                vectors.Fields.Select(field => field.Key),
                "protocol", "numbers", "fields", "game", "spatial", "inputs", "packets", "sealed", "plain", "marker"));
            suite.Add("protocol", () =>
            {
                var rig = new Rig();
                rig.Connect();
                Expect.Equal(rig.Socket.Last("hello")["protocol"], vectors["protocol"]);
            });
            Each("numbers", Number);
            Each("fields", Field);
            AddGame(suite, "game", vectors["game"]);
            AddGame(suite, "spatial", vectors["spatial"]);
            suite.Add("level", () => Level(vectors["game"]));
            Each("inputs", vector => Input(new GameSchema(vectors["game"]["schema"]), vector));
            Each("packets", vector => Expect.Json(LinkReader.Packet(BytesOf(vector)), vector["packet"]));
            suite.Add(
                "sealed",
                () => Expect.Json(
                    LinkReader.Sealed(BytesOf(vectors["sealed"]), Bytes(vectors["sealed"]["key"].AsString())),
                    vectors["sealed"]));
            suite.Add("plain", () => Expect.Json(LinkReader.Plain(BytesOf(vectors["plain"])), vectors["plain"]));
            suite.Add("marker", () => Expect.Json(LinkReader.Marker(BytesOf(vectors["marker"])), vectors["marker"]));
        }

        private static byte[] BytesOf(Value vector) => Bytes(vector["hex"].AsString());

        private static void Number(Value vector)
        {
            (BitReader reader, BitWriter writer, Value value) =
                (new BitReader().Start(BytesOf(vector)), new BitWriter(), vector["value"]);
            int order = (int)(vector.OptionalWhole("order") ?? 0);
            (Func<Value> Read, Action Write) coding = vector["coding"].AsString() switch
            {
                "bits" => (() => reader.Bits(order), () => writer.Bits(value.AsLong(), order)),
                "uint" => (() => reader.UInt(order), () => writer.UInt(value.AsLong(), order)),
                "int" => (() => reader.Int(order), () => writer.Int(value.AsLong(), order)),
                "float" => (() => reader.Float(), () => writer.Float(value.AsDouble())),
                "text" => (() => reader.Text(), () => writer.Text(value.AsString())),
                "id" => (() => reader.Id(), () => writer.Id(value.AsLong())),
                string other => throw new ArgumentException($"There is no coding {other}"),
            };
            Expect.Equal(coding.Read(), value);
            reader.RequireEnd();
            coding.Write();
            Expect.Equal(Hex(writer.Written), vector["hex"].AsString());
        }

        private static void Field(Value vector)
        {
            var spec = new FieldSpec(vector["spec"], "field");
            Value Given(string key) => spec.Check(ValueOf(vector["spec"], vector[key]));
            BitReader reader = new BitReader().Start(BytesOf(vector));
            bool isChange = vector["before"].Kind != ValueKind.Missing;
            Expect.Equal(
                isChange ? reader.ReadChange(spec, Given("before")) : reader.Read(spec),
                Given(vector["decoded"].HasValue ? "decoded" : "value"));
            reader.RequireEnd();
            if (isChange) return;

            var writer = new BitWriter();
            writer.Write(spec, Given("value"));
            Expect.Equal(Hex(writer.Written), vector["hex"].AsString());
        }

        private static void AddGame(Suite suite, string key, Value game)
        {
            var schema = new GameSchema(game["schema"]);
            suite.Add($"{key} parts", () => Expect.Json(
                Value.List(schema.Parts, part => Value.Record(
                    ("table", part.Table.Name),
                    ("kind", part.IsExact ? "exact" : part.Place == 0 ? "base" : "audience"),
                    ("fields", Value.List(part.Columns, column => part.Table.Fields.Names[column])))),
                game["parts"]));
            var decoder = new FrameDecoder(schema);
            foreach (Value frame in game["frames"].AsList())
                suite.Add(
                    $"{key} frame {frame["about"]}",
                    () => Expect.Json(Of(decoder, decoder.Apply(BytesOf(frame))), frame["decoded"]));
        }

        private static void Level(Value game)
        {
            var rig = new Rig();
            var playing = rig.Connect().PlayAsync("sample");
            rig.Socket.Deliver(Rig.Seated(game["schema"]));
            rig.Socket.Reply("play", "{'seat':1}");
            rig.Deliver(BytesOf(game["level"]));
            rig.Deliver(BytesOf(game["frames"].AsList()[0]));
            Expect.Json(Expect.Done(playing).Level, game["level"]["value"]);
        }

        private static void Input(GameSchema schema, Value vector)
        {
            var encoder = new InputEncoder(schema, vector["to"].Whole("seat"), vector["to"].Whole("epoch"));
            (Value input, Value payload) = (vector["input"], vector["input"]["payload"]);
            int index = Array.FindIndex(schema.Inputs, fields => fields.Path == input["name"]);
            ArraySegment<byte> message = input["kind"] == "input"
                ? encoder.Input(
                    input.Whole("id"), input.Number("drawnTime"), index, encoder.Prepare(schema.Inputs[index], payload))
                : encoder.Controls(
                    input.Whole("id"), input.Number("drawnTime"), input.Flag("predicted"),
                    payload.HasValue ? encoder.Prepare(schema.Controls!, payload) : default);
            Expect.Equal(Hex(message), vector["hex"].AsString());
        }
    }
}
