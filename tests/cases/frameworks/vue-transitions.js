// A transition, and a keyed list whose items move.
import { createApp } from 'vue/dist/vue.esm-bundler.js';

document.head.innerHTML = `<style>.v-leave-active, .v-move { transition: all 100ms } .v-leave-to { opacity: 0 }</style>`;
createApp({
  data: () => ({ isShown: true, items: ['a', 'b'] }),
  methods: { log: (...words) => console.log(...words) },
  template: `<button id="go" @click="isShown = false">Go</button><input id="field" @input="items.reverse()">
    <transition @leave="(p) => log(p.className)" @after-leave="log('left')"><p v-if="isShown">Text</p></transition>
    <transition-group tag="ul">
      <li v-for="item in items" :key="item" @transitionend="log(item, $event.propertyName)">{{ item }}</li>
    </transition-group>`,
}).mount('#app');
