using UnityEngine;

namespace Mizzle
{
    /// <summary>What one camera has to draw in this frame.</summary>
    internal struct CameraPlan
    {
        public bool HasImpostors, HasFluidOrSprites, WritesDepth, HasOwnRenderers, HasMotion;

        /// <summary>Mizzle's bits of the actors to draw, and of those among them that cast shadows.</summary>
        public uint LayerMask, CasterMask;

        /// <summary>Unity's layers that hold those actors.</summary>
        public int UnityLayers;
        public Vector3 ProbePosition;
        public Lens Lens;
        public RainOrder RainOrder;

        public readonly bool IsEmpty => !HasImpostors && !HasTransparentStage && Lens == null;

        public readonly bool HasTransparentStage => HasFluidOrSprites || HasOwnRenderers;

        /// <summary>Previews, open prefabs, reflection probes and cameras that draw only depth get nothing.</summary>
        public static bool Serves(Camera camera) =>
            camera.cameraType is not (CameraType.Preview or CameraType.Reflection)
            && !camera.scene.IsValid()
            && (camera.targetTexture == null || camera.targetTexture.format != RenderTextureFormat.Depth);

        public static CameraPlan Of(Camera camera)
        {
            var plan = new CameraPlan { ProbePosition = camera.transform.position };
            Vector3 eye = plan.ProbePosition;
            float nearest = float.PositiveInfinity;
            foreach (MizzleActor actor in World.Actors)
            {
                int layer = 1 << actor.gameObject.layer;
                if (actor.Layers == 0 || (layer & camera.cullingMask) == 0)
                    continue;
                plan.UnityLayers |= layer;
                plan.LayerMask |= actor.Layers;
                plan.CasterMask |= actor.CastsShadows ? actor.Layers : 0;
                bool hasLook = actor.look != null, isOpaque = hasLook && actor.look.IsOpaque;
                plan.HasImpostors |= isOpaque;
                plan.HasFluidOrSprites |= !isOpaque;
                plan.WritesDepth |= hasLook && actor.look.WritesDepth;
                float distance = (actor.ProbePosition - eye).sqrMagnitude;
                if (distance < nearest)
                    (nearest, plan.ProbePosition) = (distance, actor.ProbePosition);
            }
            // Whatever reads motion vectors sets this flag, in URP too.
            plan.HasMotion = (camera.depthTextureMode & DepthTextureMode.MotionVectors) != 0
                && (plan.HasImpostors || plan.WritesDepth);
            if (camera.TryGetComponent(out MizzleLens lens) && lens.isActiveAndEnabled)
                (plan.Lens, plan.RainOrder) = (lens.WetLens, lens.order);
            plan.HasOwnRenderers = MizzleFluidRenderer.On(camera).Count > 0;
            return plan;
        }
    }
}
