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
        [Tooltip("Gives the particles each frame; turn its own renderer off. Without one, a script calls SetParticles.")]
        public ParticleSystem source;

        /// <summary>The space of the particles that a script sets.</summary>
        [Tooltip("The space of the particles that a script sets.")]
        public Space space = Space.Self;

        /// <summary>Where light probes and reflection probes are sampled. Default: this object.</summary>
        [Tooltip("Where light probes and reflection probes are sampled. Default: this object.")]
        public Transform probeAnchor;

        /// <summary>Leaves the drawing to your own shaders, which get the particles from <see cref="Mesh"/>.</summary>
        [Tooltip("Leaves the drawing to your own shaders, which get the particles as a mesh.")]
        public bool meshOnly;

        /// <summary>The colour, which multiplies each particle's.</summary>
        public ActorSettings settings = new ActorSettings();

        // Unity restores even private fields when it reloads scripts, but the native actor is gone by then.
        [NonSerialized] private Actor actor;
        [NonSerialized] private ParticleSystemReader reader;
        [NonSerialized] private QuadMesh quads;
        [NonSerialized] private BufferParticles? onGpu;
        [NonSerialized] private bool hasParticles, isCommitted;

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

        /// <summary>The layer's bit while Mizzle has something to draw, and otherwise none.</summary>
        internal uint Layers { get; private set; }

        internal Vector3 ProbePosition => (probeAnchor != null ? probeAnchor : transform).position;

        /// <summary>Replaces the particles, which are copied at once and stay until the next call.</summary>
        public void SetParticles(in Particles particles)
        {
            NativeActor()?.Push(particles);
            (hasParticles, onGpu, reader) = (particles.Count > 0, null, source == null ? null : reader);
            World.Invalidate();
        }

        /// <summary>Replaces the particles with ones of one radius, which is half their rest spacing.</summary>
        public void SetParticles(ReadOnlySpan<Vector3> positions, float radius) =>
            SetParticles(new Particles { Count = positions.Length, Positions = Values.Of(positions), Radius = radius });

        /// <summary>Replaces the particles with ones of one radius, which is half their rest spacing.</summary>
        public void SetParticles(NativeArray<Vector3> positions, float radius) => SetParticles(positions.AsReadOnlySpan(), radius);

        /// <summary>
        /// Has the GPU read the particles each frame from graphics buffers, named by <see cref="Conversions.AsArray"/>.
        /// They vanish when one of the buffers is released.
        /// </summary>
        public void SetParticles(in BufferParticles particles)
        {
            NativeActor()?.PushBuffers(particles);
            (hasParticles, onGpu, reader) = (particles.Count > 0, particles, null);
            World.Invalidate();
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
                desc.Layers = isShown ? 1u << gameObject.layer : 0;
                if (isLocal && !isFlat)
                    desc.SetTransform(transform.localToWorldMatrix.ToFloats());
                NativeActor().Update(desc);
                (Layers, isCommitted) = (desc.Layers, !isFlat);
            }
            catch (MizzleException error)
            {
                Log.Error(error.Message, this);
                Hide();
            }
        }

        internal void RefreshMesh() => quads?.Fill(isCommitted && onGpu == null && actor is { IsDisposed: false } ? actor : null);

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
