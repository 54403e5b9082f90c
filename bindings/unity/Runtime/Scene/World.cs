using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Mizzle
{
    /// <summary>The one context, which lasts through scenes and play mode until the scripts are reloaded.</summary>
    internal sealed class World : IDisposable
    {
        public static readonly List<MizzleActor> Actors = new List<MizzleActor>();
        public static readonly List<MizzleLens> Lenses = new List<MizzleLens>();

        private readonly Cache<LookAsset, LookState> looks = new Cache<LookAsset, LookState>(asset => asset == null);
        private readonly CommandBuffer cleanup = new CommandBuffer { name = "Mizzle clean-up" };
        private int frame = -1;
        private long commits;
        private bool isDirty, hasDrawn;

        private World()
        {
            Context = Context.CreateForUnity();
            Water = Context.CreateLook(FluidLook.Default);
            Textures = new TextureCache(Context);
#if UNITY_EDITOR
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += Dispose;
#endif
        }

        public static World Existing { get; private set; }

        public Context Context { get; }

        /// <summary>The look of actors that have none.</summary>
        public Look Water { get; }

        public TextureCache Textures { get; }

        public Copier Copier { get; } = new Copier();

        public SceneLighting Lighting { get; } = new SceneLighting();

        public Cache<Camera, CameraRenderer> Cameras { get; } =
            new Cache<Camera, CameraRenderer>(camera => camera == null);

        public LayerBits LayerBits { get; } = new LayerBits();

        /// <summary>Null, with a message in the console, where there is no library.</summary>
        public static World Get()
        {
            if (Library.IsPresent)
                return Existing ??= new World();
            Log.Error(Library.Problem);
            return null;
        }

        /// <summary>Has the next camera commit again, even in the same frame.</summary>
        public static void Invalidate()
        {
            if (Existing != null)
                Existing.isDirty = true;
        }

        /// <summary>Before a camera culls: commits the scene, unless an earlier camera of the frame has.</summary>
        public static void Prepare(Camera camera)
        {
            World world = Actors.Count + Lenses.Count > 0 ? Get() : Existing;
            // Frames are not counted while the editor is stopped or paused, but objects can still be changed.
            bool isEditing = !Application.isPlaying || camera.cameraType == CameraType.SceneView;
            if (world != null
                && (world.frame != Time.frameCount || world.isDirty || isEditing || BufferTable.IsStale()))
                world.Commit();
        }

        /// <summary>An asset's look as it is now, as it last was if it has become invalid, or else null.</summary>
        public Look LookOf(LookAsset asset)
        {
            LookState state = looks.Get(asset);
            if (state.Commit != commits)
            {
                state.Commit = commits;
                try
                {
                    asset.Apply(ref state.Look, Context, Textures);
                }
                catch (Exception error) when (error is MizzleException or ArgumentException)
                {
                    Log.Error(error.Message, asset);
                }
            }
            return state.Look;
        }

        /// <summary>
        /// Keeps a picture of the last commit for the render thread, and gives the event that draws it.
        /// </summary>
        public unsafe PluginEvent Keep(RecordDesc record)
        {
            hasDrawn = true;
            fixed (LentBuffer* buffers = BufferTable.Lent)
            {
                record.Buffers = buffers;
                record.BufferCount = (uint)BufferTable.Lent.Length;
                return Context.UnityPrepare(record);
            }
        }

        public void Dispose()
        {
#if UNITY_EDITOR
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload -= Dispose;
#endif
            Existing = null;
            Cameras.Dispose();
            looks.Dispose();
            Textures.Dispose();
            Copier.Dispose();
            Lighting.Dispose();
            cleanup.Dispose();
            Context.Dispose();
        }

        private void Commit()
        {
            commits++;
            BufferTable.Refresh();
            LayerBits.Clear();
            foreach (MizzleActor actor in Actors)
                actor.Synchronize(this);
            foreach (MizzleLens lens in Lenses)
                lens.Synchronize(this);
            looks.Sweep();
            Textures.Sweep();
            Cameras.Sweep();
            Context.Commit();
            (frame, isDirty) = (Time.frameCount, false);
            foreach (MizzleActor actor in Actors)
                actor.RefreshMesh();
            TendRenderThread();
        }

        private unsafe void TendRenderThread()
        {
            try
            {
                Context.UnityTakeError();
            }
            catch (MizzleException error)
            {
                Log.Error(error.Message);
            }
            PluginEvent idle;
            if (!hasDrawn && Native.UnityPrepareCleanup(&idle) == Result.Ok)
            {
                cleanup.Clear();
                cleanup.Issue(idle);
                Graphics.ExecuteCommandBuffer(cleanup);
            }
            hasDrawn = false;
        }

        private sealed class LookState : IDisposable
        {
            public Look Look;
            public long Commit = -1;

            public void Dispose() => Look?.Dispose();
        }
    }
}
