using System;
using System.Runtime.InteropServices;

namespace Mizzle
{
    /// <summary>
    /// Particles as the host stores them, in their actor's space. Only <see cref="Count"/>, <see cref="Positions"/>
    /// and a size are required. A push checks that each array is long enough, and copies it.
    /// </summary>
    public unsafe ref struct Particles
    {
        private static readonly RawParticles Defaults = RawParticles.Default;

        /// <summary>The number of values to read from each array.</summary>
        public int Count;

        /// <summary>The radius of every particle, where there are no <see cref="Radii"/>.</summary>
        public float Radius;

        /// <summary>Three floats: the centre.</summary>
        public Values Positions;

        /// <summary>One float: half the rest spacing.</summary>
        public Values Radii;

        /// <summary>Four floats: linear red, green, blue and alpha.</summary>
        public Values Colors;

        /// <summary>Four bytes: sRGB-encoded red, green and blue, and alpha. Instead of <see cref="Colors"/>.</summary>
        public Values ColorsSrgb;

        /// <summary>Three floats: units a second, for sprites to stretch along.</summary>
        public Values Velocities;

        /// <summary>Anisotropy, four floats in each: a unit axis and the semi-axis length along it.</summary>
        public Values Axis0, Axis1, Axis2;

        /// <summary>Four floats: a quaternion. With <see cref="PrincipalRadii"/>, instead of the axes.</summary>
        public Values Orientations;

        /// <summary>Three floats: the semi-axis lengths along the rotated X, Y and Z.</summary>
        public Values PrincipalRadii;

        /// <summary>One float: a sprite's rotation in radians, anticlockwise in the picture.</summary>
        public Values Rotations;

        /// <summary>One float: a sprite's flipbook frame.</summary>
        public Values Frames;

        private ReadOnlySpan<int> active;
        private bool hasActive;

        /// <summary>
        /// The indices of the particles to draw. Unless it is set, all are drawn; an empty list draws none.
        /// </summary>
        public ReadOnlySpan<int> Active
        {
            readonly get => active;
            set
            {
                active = value;
                hasActive = true;
            }
        }

        /// <summary>Mono pays for each pin, so only the groups of arrays that are given are pinned.</summary>
        internal readonly void Send(in Target target)
        {
            if (Count < 0)
                throw new ArgumentException($"Particles.Count is {Count}.");
            RawParticles raw = Defaults;
            raw.Count = (uint)Count;
            raw.Radius = Radius;
            fixed (byte* positions = Positions)
            {
                Positions.Describe(ref raw.Positions, positions, Count, 12, nameof(Positions));
                if (hasActive || Radii.IsGiven || Colors.IsGiven || ColorsSrgb.IsGiven || Velocities.IsGiven)
                    AddCommon(&raw, target);
                else
                    Finish(&raw, target);
            }
        }

        private readonly void AddCommon(RawParticles* raw, in Target target)
        {
            fixed (byte* radii = Radii, colors = Colors, srgb = ColorsSrgb, velocities = Velocities)
            fixed (int* indices = &MemoryMarshal.GetReference(active))
            {
                Radii.Describe(ref raw->Radii, radii, Count, 4, nameof(Radii));
                Colors.Describe(ref raw->Colors, colors, Count, 16, nameof(Colors));
                ColorsSrgb.Describe(ref raw->ColorsSrgb, srgb, Count, 4, nameof(ColorsSrgb));
                Velocities.Describe(ref raw->Velocities, velocities, Count, 12, nameof(Velocities));
                if (hasActive)
                {
                    raw->Active = (uint*)indices;
                    raw->ActiveCount = (uint)active.Length;
                }
                Finish(raw, target);
            }
        }

        private readonly void Finish(RawParticles* raw, in Target target)
        {
            bool hasAxes = Axis0.IsGiven || Axis1.IsGiven || Axis2.IsGiven;
            if (hasAxes || Orientations.IsGiven || PrincipalRadii.IsGiven || Rotations.IsGiven || Frames.IsGiven)
                AddShapes(raw, target);
            else
                target.Push(raw);
        }

        private readonly void AddShapes(RawParticles* raw, in Target target)
        {
            fixed (byte* axis0 = Axis0, axis1 = Axis1, axis2 = Axis2, orientations = Orientations)
            fixed (byte* lengths = PrincipalRadii, rotations = Rotations, frames = Frames)
            {
                var axes = (RawArray*)&raw->Axes;
                Axis0.Describe(ref axes[0], axis0, Count, 16, nameof(Axis0));
                Axis1.Describe(ref axes[1], axis1, Count, 16, nameof(Axis1));
                Axis2.Describe(ref axes[2], axis2, Count, 16, nameof(Axis2));
                Orientations.Describe(ref raw->Orientations, orientations, Count, 16, nameof(Orientations));
                PrincipalRadii.Describe(ref raw->PrincipalRadii, lengths, Count, 12, nameof(PrincipalRadii));
                Rotations.Describe(ref raw->Rotations, rotations, Count, 4, nameof(Rotations));
                Frames.Describe(ref raw->Frames, frames, Count, 4, nameof(Frames));
                target.Push(raw);
            }
        }

        /// <summary>An actor or else a lens.</summary>
        internal struct Target
        {
            public ContextId Context;
            public ActorId Actor;
            public LensId Lens;

            public readonly void Push(RawParticles* raw) => MizzleException.Check(
                Actor.Id != 0 ? Native.ActorPush(Context, Actor, raw) : Native.LensPush(Context, Lens, raw));
        }
    }
}
