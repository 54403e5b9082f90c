using System;
using System.Threading;

namespace Mizzle
{
    /// <summary>
    /// Something in a context. Dispose of handles in any order and on any thread: a look, texture or lens lives on
    /// until nothing names it. One that the garbage collector finds is released at the next commit.
    /// </summary>
    public abstract class Handle : IDisposable
    {
        private readonly Lifetimes.Entry entry;
        private int disposed;

        private protected Handle(Context context, ulong number, Lifetimes.Destroy destroy)
        {
            Context = context;
            entry = context.Lifetimes.Add(number, destroy);
        }

        /// <summary>Calls no native code, since the device may be gone by now.</summary>
        ~Handle() => Context.Lifetimes.Abandon(entry);

        /// <summary>The context that this belongs to.</summary>
        public Context Context { get; }

        /// <summary>Whether this or its context has been disposed of.</summary>
        public bool IsDisposed => disposed != 0 || Context.IsDisposed;

        private protected ulong Number => disposed == 0 ? entry.Number : throw Disposed();

        /// <summary>Releases the handle. A second call does nothing.</summary>
        public void Dispose()
        {
            if (Interlocked.Exchange(ref disposed, 1) == 0)
                Context.Lifetimes.Release(entry);
            GC.SuppressFinalize(this);
        }

        /// <summary>Keeps the handles that a method named alive, in place of those that it named last time.</summary>
        internal void Use(string method, ReadOnlySpan<ulong> numbers) => Context.Lifetimes.Use(entry, method, numbers);

        private ObjectDisposedException Disposed() => new ObjectDisposedException(GetType().Name);
    }
}
