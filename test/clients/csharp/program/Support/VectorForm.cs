using System;
using System.Collections.Generic;
using System.Linq;

namespace Tickwell.Tests
{
    /// <summary>Goes between the library's values and the JSON of docs/reference/wire-vectors.json.</summary>
    internal static class VectorForm
    {
        public static byte[] Bytes(string hex) =>
            Enumerable.Range(0, hex.Length / 2).Select(i => Convert.ToByte(hex.Substring(2 * i, 2), 16)).ToArray();

        public static string Hex(IEnumerable<byte> bytes) => string.Concat(bytes.Select(each => each.ToString("x2")));

        public static Value RecordOf(IEnumerable<KeyValuePair<string, Value>> fields) =>
            Value.Record(fields.Select(field => (field.Key, field.Value)).ToArray());

        /// <summary>What is of the wrong shape is left as it is, for the library to refuse.</summary>
        public static Value ValueOf(Value spec, Value json) =>
            (spec["kind"].HasValue ? spec["kind"].AsString() : "", json.Kind) switch
            {
                ("optional", _) => ValueOf(spec["of"], json),
                ("bytes", ValueKind.Text) => Value.Bytes(Bytes(json.AsString())),
                ("list", ValueKind.List) => Value.List(json.AsList(), item => ValueOf(spec["of"], item)),
                ("map", ValueKind.List) => Value.Map(
                    json.AsList(pair => KeyValuePair.Create(pair.AsList()[0], pair.AsList()[1])), key =>
                        key, item => ValueOf(spec["of"], item)),
                ("record", _) => PayloadOf(spec["fields"], json),
                _ => json,
            };

        public static Value PayloadOf(Value specs, Value json) => json.Kind == ValueKind.Record
            ? Value.Record(json.Fields.Select(field => (field.Key, ValueOf(specs[field.Key], field.Value))).ToArray())
            : json;

        public static Value Of(Row row) => RecordOf(row.Fields.Prepend(KeyValuePair.Create("id", (Value)row.Id)));

        public static Value Of(State state) =>
            Value.Record(state.Tables.Select(table => (table.Name, Value.List(table, Of))).ToArray());

        /// <summary>A frame's <c>decoded</c>.</summary>
        public static Value Of(FrameDecoder decoder, Frame frame)
        {
            (string Name, SeenRow[] Rows)[] tables = decoder.Tables
                .Where(table => table.Schema.Parts.Length > 0)
                .Select(table => (table.Schema.Name, table.Rows.OrderBy(row => row.Id).ToArray()))
                .ToArray();
            IEnumerable<(string, Value)> exact = tables
                .Where(table => table.Rows.Any(HasExact))
                .Select(table => (table.Name, Value.List(table.Rows.Where(HasExact), ExactOf)));
            IEnumerable<(string, Value)> state =
                tables.Select(table => (table.Name, Value.List(table.Rows, row => Of(new Row(row)))));
            IEnumerable<SeenRow> removed = frame.Removed.OrderBy(row => row.Table.Index).ThenBy(row => row.Id);
            return Value.Record(
                ("fresh", frame.IsFresh), ("epoch", frame.Epoch), ("tick", frame.Tick), ("time", frame.Time),
                ("state", Value.Record(state.ToArray())),
                ("exact", Value.Record(exact.ToArray())),
                ("removed", Value.List(removed, row => Removed(new Row(row), row.IsDestroyed))),
                ("events", Value.List(frame.Events, each => Event(each.Name, each.Payload))),
                ("lastInput", frame.LastInput),
                ("rejections", Value.List(frame.Rejections, each => Value.List(each.Key, each.Value))),
                ("lastControls", frame.LastControls));
        }

        public static Value Removed(Row row, bool isDestroyed) =>
            Value.Record(("table", row.Table), ("id", row.Id), ("destroyed", isDestroyed));

        public static Value Event(string name, Value payload) => Value.Record(("name", name), ("payload", payload));

        private static bool HasExact(SeenRow row) =>
            row.Table.Parts.Any(part => part.IsExact && row.Copies[part.Place] > 0);

        private static Value ExactOf(SeenRow row) =>
            Value.Of(new Record(row.Table.Fields, row.Exact!)).With("id", row.Id);
    }
}
