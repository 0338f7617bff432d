defaults: [minilm, _self_]
name: null
