using System.Collections.Generic;
using UnityEngine;

namespace Mizzle
{
    /// <summary>Tells the console of a problem once, though it may come up in every frame.</summary>
    internal static class Log
    {
        private const int Remembered = 64;

        private static readonly Queue<string> Recent = new Queue<string>();

        public static void Error(string message, Object source = null)
        {
            string text = source == null ? $"Mizzle: {message}" : $"Mizzle, in '{source.name}': {message}";
            if (Recent.Contains(text))
                return;
            if (Recent.Count == Remembered)
                Recent.Dequeue();
            Recent.Enqueue(text);
            Debug.LogError(text, source);
        }
    }
}
