using System;
using System.Linq;
using System.Reflection;

namespace Mizzle.Tests
{
    /// <summary>Runs every public method of each class whose name ends in "Tests", with a new rig for each.</summary>
    internal static class Program
    {
        private static int Main()
        {
            MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .ToArray();
            int failed = tests.Count(test => !Passes(test));
            Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
            return failed == 0 && tests.Length > 0 ? 0 : 1;
        }

        private static bool Passes(MethodInfo test)
        {
            try
            {
                using Rig rig = test.GetParameters().Length == 0 ? null : new Rig();
                test.Invoke(null, rig == null ? null : new object[] { rig });
                return true;
            }
            catch (Exception failure)
            {
                Console.Error.WriteLine(
                    $"FAILED {test.DeclaringType.Name}.{test.Name}: {failure.InnerException ?? failure}");
                return false;
            }
        }
    }
}
