using System;

namespace Mizzle
{
    /// <summary>A call that the library refused. Its message names the cause and the cure.</summary>
    public sealed class MizzleException : Exception
    {
        /// <summary>Makes an exception for a result and its message.</summary>
        public MizzleException(Result result, string message)
            : base(message) => Result = result;

        /// <summary>The kind of failure.</summary>
        public Result Result { get; }

        /// <summary>Throws unless a function of <see cref="Native"/> succeeded. Call it on the same thread.</summary>
        public static void Check(Result result)
        {
            if (result != Result.Ok)
                Throw(result);
        }

        private static unsafe void Throw(Result result) =>
            throw new MizzleException(result, Utf8.Read(Native.LastError()));
    }
}
