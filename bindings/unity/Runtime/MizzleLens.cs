using System;
using UnityEngine;

namespace Mizzle
{
    /// <summary>Rain on the glass in front of a camera. Raising the amount is enough.</summary>
    [ExecuteAlways, DisallowMultipleComponent, RequireComponent(typeof(Camera)), AddComponentMenu("Mizzle/Mizzle Lens")]
    public sealed class MizzleLens : MonoBehaviour
    {
        /// <summary>With an evaporation of 1, the library's lens is dry after 20.</summary>
        private const double SecondsToDry = 25;

        /// <summary>When the rain is drawn.</summary>
        [Tooltip("After post-processing, TAA and motion blur leave the drops sharp. Before it, they get bloom.")]
        public RainOrder order;

        /// <summary>
        /// Takes the pull on drops from how the camera is turned, in place of the gravity in the settings.
        /// </summary>
        [Tooltip("Takes the pull on drops from how the camera is turned, in place of the gravity in the settings.")]
        public bool followCamera = true;

        /// <summary>Its particles become drops, where the camera sees them.</summary>
        [Tooltip("Optional. Its particles become drops, where the camera sees them; turn its own renderer off.")]
        public ParticleSystem source;

        /// <summary>The weather.</summary>
        public LensSettings settings = new LensSettings();

        [NonSerialized] private Lens lens;
        [NonSerialized] private ParticleSystemReader reader;
        [NonSerialized] private double clock = double.NaN, wetSeconds;
        [NonSerialized] private bool hasDrops;

        /// <summary>Null while the lens is dry, which saves the camera its copies.</summary>
        internal Lens WetLens => (hasDrops || wetSeconds > 0) && lens is { IsDisposed: false } ? lens : null;

        /// <summary>
        /// Throws water at a point, right and up from the middle of the picture. Both are in picture heights.
        /// </summary>
        public void Splash(Vector2 point, float radius)
        {
            NativeLens()?.Splash(point.x, point.y, radius);
            wetSeconds = SecondsToDry;
            World.Invalidate();
        }

        /// <summary>
        /// Replaces your own drops, which lie in the space of the settings and stay until the next call.
        /// </summary>
        public void SetDrops(in Particles drops)
        {
            NativeLens()?.Push(drops);
            (hasDrops, reader) = (drops.Count > 0, source == null ? null : reader);
            World.Invalidate();
        }

        internal void Synchronize(World world)
        {
            double now = Application.isPlaying ? Time.timeAsDouble : Time.realtimeSinceStartupAsDouble;
            double seconds = now > clock ? now - clock : 0;
            clock = now;
            try
            {
                LensDesc desc = settings.Write(LensDesc.Default, world.Textures);
                desc.UpsideDown = true;
                desc.Space = source != null ? DropSpace.World : desc.Space;
                if (followCamera)
                    desc.Gravity = new Float2(-transform.right.y, -transform.up.y);
                NativeLens().Update(desc);
                lens.Advance(seconds);
                wetSeconds = desc.Amount > 0 ? SecondsToDry : wetSeconds - seconds * Math.Min(desc.Evaporation, 1);
                if (source != null)
                    SetDrops((reader ??= new ParticleSystemReader()).Read(source));
                else if (reader != null)
                    SetDrops(default);
            }
            catch (MizzleException error)
            {
                Log.Error(error.Message, this);
            }
        }

        private Lens NativeLens() =>
            lens is { IsDisposed: false } ? lens : lens = World.Get()?.Context.CreateLens(LensDesc.Default);

        private void Reset() => settings.amount = 0.5f;

        private void OnEnable()
        {
            World.Lenses.Add(this);
            World.Invalidate();
        }

        private void OnDisable()
        {
            World.Lenses.Remove(this);
            lens?.Dispose();
            (clock, wetSeconds, hasDrops) = (double.NaN, 0, false);
        }
    }
}
