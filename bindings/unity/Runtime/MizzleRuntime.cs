using UnityEngine;

namespace Mizzle
{
    /// <summary>
    /// What a game may ask of Mizzle as a whole. Use it, like all of the package, on the main thread.
    /// </summary>
    public static class MizzleRuntime
    {
        /// <summary>Whether Mizzle can draw: its library is loaded, and Unity runs on Vulkan.</summary>
        public static bool IsSupported => Library.IsPresent && Native.UnityCheck() == Result.Ok;

        /// <summary>
        /// Has each camera compile all its pipelines in its next frame, which takes seconds. Call it behind a loading
        /// screen, with the scene's actors and lenses drawing.
        /// </summary>
        public static void WarmUp()
        {
            if (IsSupported)
                World.Get().Context.UnityWarmUp();
        }

        /// <summary>Gives the statistics of a camera's particles, if it has drawn any lately.</summary>
        public static bool TryGetStats(Camera camera, out ViewStats stats)
        {
            View view = World.Existing?.Cameras.Peek(camera)?.SceneView;
            stats = view?.Stats() ?? default;
            return view != null;
        }
    }
}
