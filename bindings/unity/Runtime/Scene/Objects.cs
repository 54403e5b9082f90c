using UnityEngine;

namespace Mizzle
{
    internal static class Objects
    {
        /// <summary>
        /// Destroys what the package made. Unity allows only one way in play mode's callbacks, and only the other
        /// outside it.
        /// </summary>
        public static void Destroy(Object made)
        {
            if (made == null)
                return;
            if (Application.isPlaying)
                Object.Destroy(made);
            else
                Object.DestroyImmediate(made);
        }
    }
}
