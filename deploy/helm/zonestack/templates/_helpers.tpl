{{/* The operator's image. A digest replaces the default tag, but not one that the user gave. */}}
{{- define "zonestack.image" -}}
{{- $image := .Values.image -}}
{{- $image.repository -}}
{{- with $image.tag | default (empty $image.digest | ternary .Chart.AppVersion "") }}:{{ . }}{{ end -}}
{{- with $image.digest }}@{{ . }}{{ end -}}
{{- end -}}

{{/* The variables for `settings` and `extraEnv`, as a JSON array. */}}
{{- define "zonestack.env" -}}
{{- $env := list -}}
{{- range $key, $value := .Values.settings -}}
  {{- if kindIs "slice" $value -}}
    {{- $value = $value | uniq | sortAlpha | join "," -}}
  {{- end -}}
  {{- /* The operator takes an empty variable for unset, so a dash stands for no namespace. */ -}}
  {{- if eq $key "tokenReviewNamespaces" -}}
    {{- $value = $value | default "-" -}}
  {{- end -}}
  {{- if $value -}}
    {{- $name := print "ZONESTACK_" (snakecase $key | upper) -}}
    {{- /* The kubelet would expand $(NAME) in a value, and turns $$ back into $. */ -}}
    {{- $env = append $env (dict "name" $name "value" (toString $value | replace "$" "$$")) -}}
  {{- end -}}
{{- end -}}
{{- range .Values.extraEnv -}}
  {{- /* A variable could otherwise name namespaces in which the chart has granted no rights. */ -}}
  {{- if hasPrefix "ZONESTACK_" .name -}}
    {{- fail (printf "extraEnv: %s is one of the operator's settings; set it under `settings`" .name) -}}
  {{- end -}}
  {{- $env = append $env . -}}
{{- end -}}
{{- toJson $env -}}
{{- end -}}
