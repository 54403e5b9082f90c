using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("UnityTests")]

namespace UnityEngine
{
    // Runtime/Export/Scripting/UnityEngineObject.bindings.cs
    public enum HideFlags { None = 0, HideAndDontSave = 61 }
    public enum FindObjectsInactive { Exclude, Include }
    public enum FindObjectsSortMode { None }
    public class Object
    {
        internal static readonly List<Object> Alive = new List<Object>();
        private bool isDestroyed;
        public Object() => Alive.Add(this);
        public string name { get; set; }
        public HideFlags hideFlags { get; set; }
        public static bool operator ==(Object x, Object y) =>
            ReferenceEquals(x?.isDestroyed == false ? x : null, y?.isDestroyed == false ? y : null);
        public static bool operator !=(Object x, Object y) => !(x == y);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => RuntimeHelpers.GetHashCode(this);
        public static T[] FindObjectsByType<T>(FindObjectsInactive findObjectsInactive, FindObjectsSortMode sortMode)
            where T : Object => Alive.OfType<T>().ToArray();
        public static void Destroy(Object obj) => DestroyImmediate(obj);
        public static void DestroyImmediate(Object obj)
        {
            if (obj is Behaviour behaviour)
                behaviour.enabled = false;
            obj.Send("OnDestroy");
            obj.isDestroyed = Alive.Remove(obj);
        }
        internal void Send(string message, params object[] arguments) =>
            GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(this, arguments);
    }

    // Runtime/Export/Scripting/GameObject.bindings.cs
    public sealed class GameObject : Object
    {
        internal readonly List<Component> Components = new List<Component>();
        public GameObject() => transform = AddComponent<Transform>();
        public Transform transform { get; }
        public bool activeInHierarchy => true;
        public int layer { get; set; }
        public SceneManagement.Scene scene { get; internal set; }
        public T AddComponent<T>() where T : Component
        {
            T component = Activator.CreateInstance<T>();
            Components.Add(component);
            component.gameObject = this;
            if (component is Behaviour behaviour)
                behaviour.enabled = true;
            return component;
        }
    }

    // Runtime/Export/Scripting/Component.bindings.cs
    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public T GetComponent<T>() => TryGetComponent(out T component) ? component : default;
        public bool TryGetComponent<T>(out T component) =>
            (component = (T)(object)gameObject.Components.Find(own => own is T && own != null)) != null;
        public void GetComponents<T>(List<T> results)
        {
            results.Clear();
            foreach (Component own in gameObject.Components)
            {
                if (own is T found && own != null)
                    results.Add(found);
            }
        }
    }

    // Runtime/Export/Scripting/Behaviour.bindings.cs, MonoBehaviour.bindings.cs and ScriptableObject.bindings.cs
    public class Behaviour : Component
    {
        public bool isActiveAndEnabled { get; private set; }
        public bool enabled
        {
            get => isActiveAndEnabled;
            set
            {
                if (isActiveAndEnabled != value)
                    Send((isActiveAndEnabled = value) ? "OnEnable" : "OnDisable");
            }
        }
    }
    public class MonoBehaviour : Behaviour { }
    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject => Activator.CreateInstance<T>();
    }

    // Runtime/Transform/ScriptBindings/Transform.bindings.cs, and Runtime/Export/Misc/BaseClass.cs for Space
    public enum Space { World, Self }
    public class Transform : Component
    {
        public Vector3 position { get; set; }
        public Quaternion rotation { get; set; } = Quaternion.identity;
        public Vector3 localScale { get; set; } = new Vector3(1, 1, 1);
        public Vector3 lossyScale => localScale;
        public Vector3 right => rotation * new Vector3(1, 0, 0);
        public Vector3 up => rotation * new Vector3(0, 1, 0);
        public Vector3 forward => rotation * new Vector3(0, 0, 1);
        public Matrix4x4 localToWorldMatrix => Matrix4x4.TRS(position, rotation, localScale);
    }

    // Runtime/Export/Application/Application.bindings.cs
    public class Application { public static bool isPlaying { get; internal set; } }

    // Runtime/Export/Time/Time.bindings.cs
    public class Time
    {
        public static int frameCount { get; internal set; }
        public static double timeAsDouble { get; internal set; }
        public static float deltaTime => 1;
        public static float fixedDeltaTime => 2;
        public static bool inFixedTimeStep { get; internal set; }
        public static double realtimeSinceStartupAsDouble => timeAsDouble;
    }

    // Runtime/Export/Debug/Debug.bindings.cs
    public class Debug
    {
        internal static readonly List<string> Console = new List<string>();
        public static void LogError(object message, Object context) => Console.Add(message.ToString());
    }

    // Runtime/Export/Resources/Resources.bindings.cs
    public sealed class Resources
    {
        public static T Load<T>(string path) where T : Object => Activator.CreateInstance<T>();
    }

    // Runtime/Export/Scripting/Attributes.cs
    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public sealed class CreateAssetMenuAttribute : Attribute
    {
        public string menuName { get; set; }
        public string fileName { get; set; }
    }
    public sealed class DisallowMultipleComponent : Attribute { }
    public sealed class HideInInspector : Attribute { }
    public sealed class ExecuteAlways : Attribute { }
    public sealed class RequireComponent : Attribute { public RequireComponent(Type requiredComponent) { } }

    // Runtime/Export/Serialization/Serialization.cs
    public sealed class SerializeField : Attribute { }

    // Runtime/Export/PropertyDrawer/PropertyAttribute.cs
    public class TooltipAttribute : Attribute { public TooltipAttribute(string tooltip) { } }
    public sealed class RangeAttribute : Attribute
    {
        public readonly float min, max;
        public RangeAttribute(float min, float max) => (this.min, this.max) = (min, max);
    }
    public sealed class MinAttribute : Attribute
    {
        public readonly float min;
        public MinAttribute(float min) => this.min = min;
    }
    public sealed class ColorUsageAttribute : Attribute { public ColorUsageAttribute(bool showAlpha, bool hdr) { } }
    public sealed class TextAreaAttribute : Attribute { public TextAreaAttribute(int minLines, int maxLines) { } }

    // Runtime/Export/Graphics/Graphics.cs
    public sealed class ImageEffectAllowedInSceneView : Attribute { }
}

namespace UnityEngine.SceneManagement
{
    // Runtime/Export/SceneManager/Scene.cs
    public struct Scene { internal bool IsPreview; public bool IsValid() => IsPreview; }
}

namespace Unity.Collections
{
    // Runtime/Export/NativeArray/NativeArray.cs, and Runtime/Export/Collections/NativeCollectionEnums.bindings.cs
    public enum Allocator { Persistent = 4 }
    public struct NativeArray<T> where T : struct
    {
        private readonly T[] items;
        public NativeArray(T[] array, Allocator allocator) => items = array;
        public int Length => items.Length;
        public T this[int index] => items[index];
        public readonly ReadOnlySpan<T> AsReadOnlySpan() => items;
    }
}

namespace UnityEditor
{
    // Editor/Mono/AssemblyReloadEvents.cs
    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();
        public static event AssemblyReloadCallback beforeAssemblyReload;
        internal static void Raise() => beforeAssemblyReload?.Invoke();
    }
}

namespace UnityEditor.SceneManagement
{
    // Editor/Mono/EditorSceneManager.bindings.cs
    public sealed class EditorSceneManager
    {
        public static bool IsPreviewScene(UnityEngine.SceneManagement.Scene scene) => scene.IsPreview;
    }
}
