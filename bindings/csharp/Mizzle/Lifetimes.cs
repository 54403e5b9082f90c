using System;
using System.Collections.Concurrent;
using System.Collections.Generic;

namespace Mizzle
{
    /// <summary>Counts what names each handle of a context, and destroys a handle when nothing does.</summary>
    internal sealed class Lifetimes
    {
        private readonly ContextId context;
        private readonly Dictionary<ulong, Entry> entries = new Dictionary<ulong, Entry>();
        private readonly ConcurrentQueue<Entry> abandoned = new ConcurrentQueue<Entry>();

        public Lifetimes(ContextId context) => this.context = context;

        public delegate Result Destroy(ContextId context, ulong number);

        public Entry Add(ulong number, Destroy destroy)
        {
            var entry = new Entry { Number = number, Destroy = destroy };
            lock (entries)
                entries.Add(number, entry);
            return entry;
        }

        public void Use(Entry user, string method, ReadOnlySpan<ulong> numbers)
        {
            lock (entries)
            {
                ulong[] before = user.Uses.TryGetValue(method, out ulong[] known) ? known : Array.Empty<ulong>();
                if (numbers.SequenceEqual(before) || !entries.ContainsKey(user.Number))
                    return;
                foreach (ulong number in user.Uses[method] = numbers.ToArray())
                {
                    if (entries.TryGetValue(number, out Entry used))
                        used.References++;
                }
                ReleaseAll(before);
            }
        }

        public void Release(Entry entry)
        {
            lock (entries)
            {
                if (--entry.References > 0 || !entries.Remove(entry.Number))
                    return;
                // It fails only if the handle has gone already, with its context or by a call of `Native`.
                _ = entry.Destroy(context, entry.Number);
                foreach (ulong[] numbers in entry.Uses.Values)
                    ReleaseAll(numbers);
            }
        }

        /// <summary>Takes no lock, so that a finalizer never waits.</summary>
        public void Abandon(Entry entry) => abandoned.Enqueue(entry);

        public void ReleaseAbandoned()
        {
            while (abandoned.TryDequeue(out Entry entry))
                Release(entry);
        }

        /// <summary>Forgets every handle, for a context that is about to destroy them all.</summary>
        public void Clear()
        {
            lock (entries)
                entries.Clear();
        }

        private void ReleaseAll(ulong[] numbers)
        {
            foreach (ulong number in numbers)
            {
                if (entries.TryGetValue(number, out Entry used))
                    Release(used);
            }
        }

        public sealed class Entry
        {
            public readonly Dictionary<string, ulong[]> Uses = new Dictionary<string, ulong[]>();
            public ulong Number;
            public Destroy Destroy;
            public int References = 1;
        }
    }
}
