using System;

namespace Mizzle
{
    /// <summary>Whether the native library can be called. Assets ask while they load, on any thread.</summary>
    internal static class Library
    {
        /// <summary>What the user has to do, or null if the library works.</summary>
        public static readonly string Problem = FindProblem();

        public static bool IsPresent => Problem == null;

        private static string FindProblem()
        {
            try
            {
                return Native.LoadedAbiVersion() == Native.AbiVersion
                    ? null
                    : "its native library has changed; restart Unity";
            }
            catch (DllNotFoundException)
            {
                return "it has no native library for this platform; the package has one for 64-bit Windows and Linux";
            }
        }
    }
}
