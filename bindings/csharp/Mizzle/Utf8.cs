using System;
using System.Text;

namespace Mizzle
{
    /// <summary>Text as C has it.</summary>
    internal static class Utf8
    {
        public static unsafe string Read(byte* text)
        {
            int length = 0;
            while (text[length] != 0)
                length++;
            return Encoding.UTF8.GetString(text, length);
        }

        public static byte[] Write(string text)
        {
            if (text.Contains('\0'))
                throw new ArgumentException("The text holds a zero character, at which C would cut it.", nameof(text));
            return Encoding.UTF8.GetBytes(text + "\0");
        }
    }
}
