using System;
using System.Collections.Generic;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Text;

namespace Mizzle.Sample
{
    /// <summary>Tonemaps a frame as the harness does, and writes it as 8-bit sRGB. .NET has no PNG encoder.</summary>
    internal static class Png
    {
        private const double Shoulder = 0.75;

        public static void Save(Gpu gpu, string path)
        {
            var rows = new List<byte>();
            for (int y = 0; y < gpu.Height; y++)
            {
                rows.Add(0);
                for (int x = 0; x < gpu.Width; x++)
                    rows.AddRange(Tonemap(gpu.Pixel(x, y)).Select(Encode));
            }
            IEnumerable<byte> header = BigEndian(gpu.Width).Concat(BigEndian(gpu.Height))
                .Concat(new byte[] { 8, 2, 0, 0, 0 });
            IEnumerable<byte> chunks = Chunk("IHDR", header).Concat(Chunk("IDAT", Zlib(rows.ToArray())));
            byte[] signature = { 137, 80, 78, 71, 13, 10, 26, 10 };
            File.WriteAllBytes(path, signature.Concat(chunks).Concat(Chunk("IEND", Array.Empty<byte>())).ToArray());
        }

        private static IEnumerable<double> Tonemap(Float3 pixel)
        {
            double[] color = { pixel.X, pixel.Y, pixel.Z };
            double peak = color.Max(), room = 1 - Shoulder;
            if (peak <= Shoulder)
                return color;
            double newPeak = 1 - room * room / (room + peak - Shoulder), hue = 1 / (1 + 0.2 * (peak - newPeak));
            return color.Select(value => newPeak * (1 - hue + hue * value / peak));
        }

        private static byte Encode(double linear) =>
            (byte)Math.Round(
                255 * (linear < 0.0031308 ? 12.92 * Math.Max(linear, 0) : 1.055 * Math.Pow(linear, 1 / 2.4) - 0.055));

        private static IEnumerable<byte> Zlib(byte[] bytes)
        {
            using var packed = new MemoryStream();
            using (var deflate = new DeflateStream(packed, CompressionMode.Compress))
                deflate.Write(bytes, 0, bytes.Length);
            uint low = 1, high = 0;
            foreach (byte value in bytes)
            {
                low = (low + value) % 65521;
                high = (high + low) % 65521;
            }
            return new byte[] { 0x78, 0x9c }.Concat(packed.ToArray()).Concat(BigEndian(high << 16 | low));
        }

        private static IEnumerable<byte> Chunk(string name, IEnumerable<byte> data)
        {
            byte[] body = Encoding.ASCII.GetBytes(name).Concat(data).ToArray();
            uint crc = uint.MaxValue;
            foreach (byte value in body)
            {
                crc ^= value;
                for (int bit = 0; bit < 8; bit++)
                    crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
            }
            return BigEndian((uint)body.Length - 4).Concat(body).Concat(BigEndian(~crc));
        }

        private static byte[] BigEndian(uint value) =>
            new[] { (byte)(value >> 24), (byte)(value >> 16), (byte)(value >> 8), (byte)value };
    }
}
