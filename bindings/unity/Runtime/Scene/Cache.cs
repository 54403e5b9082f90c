using System;
using System.Collections.Generic;

namespace Mizzle
{
    /// <summary>
    /// What Mizzle keeps for Unity's objects. An entry goes when its object does, or when it has lain unused.
    /// </summary>
    internal sealed class Cache<TKey, TValue> : IDisposable
        where TValue : class, IDisposable, new()
    {
        /// <summary>Long enough that an effect which comes and goes does not load anew each time.</summary>
        public const int IdleSweeps = 600;

        private readonly Dictionary<TKey, Entry> entries = new Dictionary<TKey, Entry>();
        private readonly List<TKey> expired = new List<TKey>();
        private readonly Predicate<TKey> isGone;

        public Cache(Predicate<TKey> isGone) => this.isGone = isGone;

        public TValue Get(TKey key)
        {
            if (!entries.TryGetValue(key, out Entry entry))
                entries.Add(key, entry = new Entry());
            entry.Idle = 0;
            return entry.Value;
        }

        public TValue Peek(TKey key) => entries.TryGetValue(key, out Entry entry) ? entry.Value : null;

        public void Sweep()
        {
            foreach (KeyValuePair<TKey, Entry> pair in entries)
            {
                if (++pair.Value.Idle > IdleSweeps || isGone(pair.Key))
                    expired.Add(pair.Key);
            }
            foreach (TKey key in expired)
            {
                entries[key].Value.Dispose();
                entries.Remove(key);
            }
            expired.Clear();
        }

        public void Dispose()
        {
            foreach (Entry entry in entries.Values)
                entry.Value.Dispose();
            entries.Clear();
        }

        private sealed class Entry
        {
            public readonly TValue Value = new TValue();
            public int Idle;
        }
    }
}
