using System;
using Unity.Collections;
using UnityEngine;

namespace Mizzle
{
    /// <summary>A set of particles with one look. Cameras whose culling mask has the object's layer draw it.</summary>
    [ExecuteAlways, AddComponentMenu("Mizzle/Mizzle Actor")]
    public sealed class MizzleActor : MonoBehaviour
    {
        /// <summary>How the particles are drawn. Without a look they are water.</summary>
        [Tooltip("How the particles are drawn. Without a look they are water.")]
        public LookAsset look;

        /// <summary>Gives the particles each frame. Without one, a script calls SetParticles.</summary>
        [Tooltip("Gives the particles each frame; turn its renderer off. Without one, a script calls SetParticles.")]
        public ParticleSystem source;

        /// <summary>The space of the particles that a script sets.</summary>
        [Tooltip("The space of the particles that a script sets.")]
        public Space space = Space.Self;

        /// <summary>Where light probes and reflection probes are sampled. Default: this object.</summary>
        [Tooltip("Where light probes and reflection probes are sampled. Default: this object.")]
        public Transform probeAnchor;

        /// <summary>Cuts a fluid to the inside of a shape.</summary>
        [Tooltip("Optional. Cuts a fluid to the inside of a shape, such as a glass.")]
        public MizzleContainer container;

        /// <summary>Whether it casts the main light's shadows, in URP.</summary>
        [Tooltip("Whether it casts the main light's shadows, in URP. They are solid, which suits no clear fluid.")]
        public ShadowCasting shadows;

        /// <summary>Leaves the drawing to your own shaders, which get the particles from <see cref="Mesh"/>.</summary>
        [Tooltip("Leaves the drawing to your own shaders, which get the particles as a mesh.")]
        public bool meshOnly;

        /// <summary>The library's settings.</summary>
        public ActorSettings settings = new ActorSettings();

        // Unity restores even private fields when it reloads scripts, but the native actor is gone by then.
        [NonSerialized] private Actor actor;
        [NonSerialized] private ParticleSystemReader reader;
        [NonSerialized] private QuadMesh quads;
        [NonSerialized] private BufferParticles? onGpu;
        [NonSerialized] private bool hasParticles, isCommitted;
        [NonSerialized] private double? stepTime;

        /// <summary>
        /// A quad for each particle, in the world. Once asked for, it is refilled before each frame's first camera.
        /// Particles in graphics buffers leave it empty.
        /// </summary>
        public Mesh Mesh
        {
            get
            {
                if (quads == null || quads.Mesh == null)
                {
                    quads = new QuadMesh();
                    RefreshMesh();
                }
                return quads.Mesh;
            }
        }

        /// <summary>Its bit while Mizzle has something to draw, and otherwise none.</summary>
        internal uint Layers { get; private set; }

        internal bool CastsShadows { get; private set; }

        internal Vector3 ProbePosition => (probeAnchor != null ? probeAnchor : transform).position;

        /// <summary>
        /// Replaces the particles, which are copied at once and stay until the next call. Those that are set in
        /// FixedUpdate move on at their velocities until the next step.
        /// </summary>
        public void SetParticles(in Particles particles)
        {
            NativeActor()?.Push(particles);
            (hasParticles, onGpu, reader) = (particles.Count > 0, null, source == null ? null : reader);
            Stamp();
        }

        /// <summary>Replaces the particles with ones of one radius, which is half their rest spacing.</summary>
        public void SetParticles(ReadOnlySpan<Vector3> positions, float radius) =>
            SetParticles(new Particles { Count = positions.Length, Positions = Values.Of(positions), Radius = radius });

        /// <summary>Replaces the particles with ones of one radius, which is half their rest spacing.</summary>
        public void SetParticles(NativeArray<Vector3> positions, float radius) =>
            SetParticles(positions.AsReadOnlySpan(), radius);

        /// <summary>
        /// Has the GPU read the particles each frame from graphics buffers, named by <see cref="Conversions.AsArray"/>.
        /// They vanish when one of the buffers is released.
        /// </summary>
        public void SetParticles(in BufferParticles particles)
        {
            NativeActor()?.PushBuffers(particles);
            (hasParticles, onGpu, reader) = (particles.Count > 0, particles, null);
            Stamp();
        }

        internal void Synchronize(World world)
        {
            Layers = 0;
            try
            {
                ReadSources();
                Look drawn = look == null ? world.Water : world.LookOf(look);
                bool isLocal = source == null && space == Space.Self;
                bool isFlat = isLocal && transform.lossyScale is { x: 0 } or { y: 0 } or { z: 0 };
                bool isShown = hasParticles && drawn != null && !meshOnly && !isFlat;
#if UNITY_EDITOR
                // A prefab that is open for editing is in no camera's world.
                isShown &= !UnityEditor.SceneManagement.EditorSceneManager.IsPreviewScene(gameObject.scene);
#endif
                ActorDesc desc = settings.Write(ActorDesc.Default, world.Textures);
                desc.Look = (drawn ?? world.Water).Id;
                CastsShadows = shadows == ShadowCasting.On
                    || (shadows == ShadowCasting.IfOpaque && look != null && look.BlocksLight);
                desc.Layers = isShown ? world.LayerBits.Of(gameObject.layer, CastsShadows) : 0;
                Place(ref desc, isLocal && !isFlat ? transform.localToWorldMatrix : Matrix4x4.identity);
                NativeActor().Update(desc);
                (Layers, isCommitted) = (desc.Layers, !isFlat);
            }
            catch (MizzleException error)
            {
                Log.Error(error.Message, this);
                Hide();
            }
        }

        internal void RefreshMesh() =>
            quads?.Fill(isCommitted && onGpu == null && actor is { IsDisposed: false } ? actor : null);

        private void Stamp()
        {
            stepTime = Time.inFixedTimeStep ? Time.timeAsDouble : null;
            World.Invalidate();
        }

        private void Place(ref ActorDesc desc, Matrix4x4 toWorld)
        {
            desc.SetTransform(toWorld.ToFloats());
            if (container != null && container.gameObject.activeInHierarchy)
                container.Describe(ref desc.Container, toWorld);
            if (stepTime != null)
                desc.Advance += (float)Math.Clamp(Time.timeAsDouble - stepTime.Value, 0, Time.fixedDeltaTime);
        }

        private void ReadSources()
        {
            if (source != null)
                SetParticles((reader ??= new ParticleSystemReader()).Read(source));
            else if (reader != null || (onGpu != null && !BufferTable.Holds(onGpu.Value)))
                SetParticles(default(Particles));
        }

        private Actor NativeActor()
        {
            if (actor is null or { IsDisposed: true })
            {
                World world = World.Get();
                (actor, isCommitted) = (world?.Context.CreateActor(Hidden(world)), false);
            }
            return actor;
        }

        private static ActorDesc Hidden(World world)
        {
            ActorDesc desc = ActorDesc.Default;
            (desc.Look, desc.Layers) = (world.Water.Id, 0);
            return desc;
        }

        private void Hide()
        {
            (Layers, isCommitted) = (0, false);
            if (actor is { IsDisposed: false })
                actor.Update(Hidden(World.Existing));
        }

        private void Reset() => source = GetComponent<ParticleSystem>();

        private void OnEnable()
        {
            World.Actors.Add(this);
            World.Invalidate();
        }

        private void OnDisable()
        {
            World.Actors.Remove(this);
            World.Invalidate();
            Hide();
            RefreshMesh();
        }

        private void OnDestroy()
        {
            actor?.Dispose();
            quads?.Dispose();
        }
    }
}
