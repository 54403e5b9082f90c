using System;
using System.Collections.Generic;
using UnityEngine;

namespace Mizzle
{
    /// <summary>The graphics buffers that hold particles, and the numbers that actors know them by.</summary>
    internal static class BufferTable
    {
        private static readonly List<Entry> Entries = new List<Entry>();
        private static LentBuffer[] lent = Array.Empty<LentBuffer>();
        private static ulong lastName;

        /// <summary>Every buffer that was valid at the last commit.</summary>
        public static Span<LentBuffer> Lent => lent;

        public static ulong Name(GraphicsBuffer buffer, bool isStable)
        {
            if (buffer == null || !buffer.IsValid())
                throw new ArgumentException("The graphics buffer is missing or has been released.", nameof(buffer));
            foreach (Entry known in Entries)
            {
                if (known.Buffer != buffer)
                    continue;
                known.IsStable &= isStable;
                return known.Name;
            }
            Entries.Add(new Entry { Buffer = buffer, Name = ++lastName, IsStable = isStable });
            return lastName;
        }

        /// <summary>
        /// Whether a buffer has been released since the last commit, so that <see cref="Lent"/> would dangle.
        /// </summary>
        public static bool IsStale() => Entries.Exists(entry => !entry.Buffer.IsValid());

        public static void Refresh()
        {
            Entries.RemoveAll(entry => !entry.Buffer.IsValid());
            if (lent.Length != Entries.Count)
                lent = new LentBuffer[Entries.Count];
            for (int index = 0; index < lent.Length; index++)
            {
                Entry entry = Entries[index];
                // SetData may give a buffer other memory, and with it another pointer.
                if (!entry.IsStable || entry.Pointer == IntPtr.Zero)
                    entry.Pointer = entry.Buffer.GetNativeBufferPtr();
                lent[index] =
                    new LentBuffer { Name = entry.Name, Buffer = new DeviceBuffer { Buffer = (ulong)entry.Pointer } };
            }
        }

        /// <summary>Whether every buffer that the particles name is lent.</summary>
        public static bool Holds(in BufferParticles particles)
        {
            Span<BufferArray> arrays = stackalloc BufferArray[]
            {
                particles.Positions, particles.Radii, particles.Colors, particles.ColorsSrgb, particles.Velocities,
                particles.Axes[0], particles.Axes[1], particles.Axes[2], particles.Orientations,
                particles.PrincipalRadii, particles.Rotations, particles.Frames, particles.Active, particles.LiveCount,
            };
            foreach (BufferArray array in arrays)
            {
                if (array.Buffer != 0 && !Holds(array.Buffer))
                    return false;
            }
            return true;
        }

        private static bool Holds(ulong name)
        {
            foreach (LentBuffer buffer in lent)
            {
                if (buffer.Name == name)
                    return true;
            }
            return false;
        }

        private sealed class Entry
        {
            public GraphicsBuffer Buffer;
            public ulong Name;
            public IntPtr Pointer;
            public bool IsStable;
        }
    }
}
