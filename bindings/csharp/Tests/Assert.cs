using System;

namespace Mizzle.Tests
{
    internal static class Assert
    {
        public static void That(bool condition, string claim)
        {
            if (!condition)
                throw new InvalidOperationException($"It is not so that {claim}.");
        }

        public static void Equal<T>(T actual, T expected) => That(Equals(actual, expected), $"{actual} is {expected}");

        public static void Near(double actual, double expected, double tolerance = 1e-3) =>
            That(Math.Abs(actual - expected) <= tolerance, $"{actual} is within {tolerance} of {expected}");

        public static T Throws<T>(Action action, string words = "")
            where T : Exception
        {
            try
            {
                action();
            }
            catch (T failure)
            {
                That(failure.Message.Contains(words), $"'{failure.Message}' holds '{words}'");
                return failure;
            }
            throw new InvalidOperationException($"No {typeof(T).Name} was thrown.");
        }
    }
}
